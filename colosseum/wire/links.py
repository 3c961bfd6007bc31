"""Absolute addresses for replies."""

from functools import lru_cache
from urllib.parse import quote, urlencode

from colosseum.games.protocol import PLAYING, Json
from colosseum.games.registry import DEFAULT_MODE
from colosseum.games.spec import EVALUATION
from colosseum.services.arena import Caller
from colosseum.services.evaluations.results import Results
from colosseum.services.play import watching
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
    return f"{caller.base_url}/run/{run.id}{_token(caller, run)}"


def watch(caller: Caller, run: Run) -> Json:
    """Return a stored run's `watch_url`, while it is being played on a server that has pages."""
    # A model that the runner plays must be told the same as every other.
    has_pages = caller.arena.is_serving and caller.kind != EVALUATION
    if not (has_pages and run.id and run.status == PLAYING):
        return {}
    return {"watch_url": f"{caller.base_url}/run/{run.id}/watch{_token(caller, run)}"}


def evaluation_watch_path(report: Results) -> str:
    token = watching.evaluation_token(report.arena, report.evaluation)
    return f"/eval/{report.evaluation.id}/watch?token={token}"


def watch_text(state: Json) -> list[str]:
    """Return the line that has a model pass a state's `watch_url` on, if it has one."""
    if "watch_url" not in state:
        return []
    if state.get("mode") == EVALUATION:  # Its user was given one link for all of its maps.
        return [f"Your user can watch this map live: {state['watch_url']}"]
    return [f"Before you play, give your user this link, to watch live: {state['watch_url']}"]


def _token(caller: Caller, run: Run) -> str:
    return "" if caller.kind == "human" else f"?token={plays.token(caller.arena, run)}"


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
