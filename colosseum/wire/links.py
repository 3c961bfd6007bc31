"""Absolute addresses for replies."""

from functools import lru_cache
from urllib.parse import quote, urlencode

from colosseum.games.protocol import Json
from colosseum.games.registry import DEFAULT_MODE
from colosseum.services.arena import Caller
from colosseum.services.play.attempts import DayStatus
from colosseum.services.runs import plays
from colosseum.store.players import Player
from colosseum.store.runs import Run

SPOILER_NOTE = "Until its day closes, this link gives away the run's moves to anyone who has it."


@lru_cache(maxsize=4096)
def profile_path(name: str) -> str:
    return f"/agent/{quote(name, safe='')}"


def event_path(name: str) -> str:
    return f"/event/{quote(name, safe='')}"


def replay_url(caller: Caller, run: Run) -> str:
    """Return the run's page. A person opens it by cookie, so their link gives nothing away."""
    token = "" if caller.kind == "human" else f"?token={plays.token(caller.arena, run)}"
    return f"{caller.base_url}/run/{run.id}{token}"


def replay_note(caller: Caller, run: Run) -> Json:
    """Return the warning that goes with a ranked run's token."""
    return {"replay_note": SPOILER_NOTE} if run.day and caller.kind != "human" else {}


def image_url(caller: Caller, run: Run, frame: int) -> str:
    token = plays.token(caller.arena, run)
    return f"{caller.base_url}/api/runs/{run.id}/image.png?token={token}&frame={frame}"


def board_path(board: str, kind: str, past_day: str | None) -> str:
    """Return the address of a day's board for that kind of player; by default, today's."""
    wanted = {
        "mode": board != DEFAULT_MODE.name and board,
        "who": kind == "human" and "people",
        "date": past_day,
    }
    query = urlencode({name: value for name, value in wanted.items() if value})
    return f"/leaderboard?{query}".removesuffix("?")


def promo(
    caller: Caller, player: Player, mode: str, rank: int | None, past_day: str | None = None
) -> Json:
    base, query = caller.base_url, "" if mode == DEFAULT_MODE.name else f"?mode={mode}"
    profile = player.name and profile_path(player.name)
    return {
        "standing": rank,
        "board_url": base + board_path(mode, player.kind, past_day),
        "badge_url": profile and f"{base}/api{profile}/badge.svg{query}",
        "profile_url": profile and f"{base}{profile}{query}",
    }


def promo_of(caller: Caller, player: Player, mode: str, status: DayStatus | None) -> Json:
    """Return `promo` for a run's day. A run that is not ranked has no status."""
    rank, past_day = (status.rank, status.past_day) if status else (None, None)
    return promo(caller, player, mode, rank, past_day)
