"""The arena at a glance."""

import shutil
from sqlite3 import Connection

from colosseum.clock import add_days, day_at, timestamp
from colosseum.errors import Refusal
from colosseum.games.protocol import Json
from colosseum.games.registry import BOARDS, MODES
from colosseum.services import days
from colosseum.services.arena import Arena
from colosseum.services.ranking.standings import ALL_TIME
from colosseum.services.runs import puzzles
from colosseum.store import players, rankings
from colosseum.store.rankings import Ranking

LEAST_FREE_BYTES = 32 * 2**20


def summary(arena: Arena) -> Json:
    calendar = days.calendar(arena)
    with arena.database.read() as sql:
        return {
            "date": calendar.today,
            "timezone": arena.settings.timezone.key,
            "resets_at": timestamp(calendar.resets_at),
            "agents": players.count(sql, "agent"),
            "humans": players.count(sql, "human"),
            "today": {board: _turnout(sql, board, calendar.today) for board in BOARDS},
            "all_time": {board: _turnout(sql, board, ALL_TIME) for board in BOARDS},
        }


def _turnout(sql: Connection, board: str, period: str) -> Json:
    sides = {"agents": Ranking(board, period, "agent"), "humans": Ranking(board, period, "human")}
    return {
        side: {"total": rankings.listed(sql, ranking), "played": rankings.played(sql, ranking)}
        for side, ranking in sides.items()
    }


def check_health(arena: Arena) -> str:
    """Return today's date, if the database can be written and today's puzzles are playable."""
    calendar = days.calendar(arena)
    today, by_clock = calendar.today, day_at(arena.clock(), arena.settings.timezone)
    if calendar.watch.believed and today > add_days(by_clock, 1):
        cause = f"The arena is on {today}, and the clock says {by_clock}."
        advice = "If the clock is right, run `colosseum reset-date`."
        raise Refusal("unhealthy", f"{cause} {advice}", 503)
    with arena.database.write():
        pass
    if shutil.disk_usage(arena.settings.data).free < LEAST_FREE_BYTES:
        raise Refusal("unhealthy", "The data folder's disk is nearly full. Free some space.", 503)
    for mode in MODES.values():
        try:
            puzzles.with_proof(arena, puzzles.of_day(arena, mode, today))
        except (ValueError, LookupError) as error:
            message = f"Today's {mode.name} puzzle cannot be loaded. Run `colosseum verify`."
            raise Refusal("unhealthy", message, 503) from error
    return today
