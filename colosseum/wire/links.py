"""Absolute addresses for replies."""

from functools import lru_cache
from urllib.parse import quote

from colosseum.games.protocol import Json
from colosseum.services import replays
from colosseum.services.arena import Caller
from colosseum.store.runs import Run


@lru_cache(maxsize=4096)
def profile_path(name: str) -> str:
    return f"/agent/{quote(name, safe='')}"


def replay_url(caller: Caller, run: Run) -> str:
    return f"{caller.base_url}/run/{run.id}?token={replays.token(caller.arena, run)}"


def image_url(caller: Caller, run: Run, frame: int) -> str:
    token = replays.token(caller.arena, run)
    return f"{caller.base_url}/api/runs/{run.id}/image.png?token={token}&frame={frame}"


def promo(caller: Caller, name: str | None, mode: str, standing: int | None) -> Json:
    base, query = caller.base_url, "" if mode == "daily" else f"?mode={mode}"
    profile = name and profile_path(name)
    return {
        "standing": standing,
        "board_url": f"{base}/leaderboard{query}",
        "badge_url": profile and f"{base}/api{profile}/badge.svg{query}",
        "profile_url": profile and f"{base}{profile}{query}",
    }
