"""One player's record."""

from collections.abc import Iterator
from itertools import count, islice
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.clock import add_days
from colosseum.games.protocol import Json
from colosseum.games.registry import BOARDS
from colosseum.games.spec import Board
from colosseum.services import days
from colosseum.services.accounts import agents
from colosseum.services.arena import Arena
from colosseum.services.ranking import boards, results, rolling
from colosseum.services.ranking.standings import ALL_TIME, EVERY_DAY, MILLIONTHS, MONTH
from colosseum.store import rankings, runs, standings
from colosseum.store.players import Player
from colosseum.store.runs import Run

PAGE_SIZE = 30
_BATCH = 100  # Runs read at a time.


class Profile(NamedTuple):
    player: Player
    board: Board
    boards_played: list[Board]
    rows: dict[str, Json | None]  # The player's row today, over 30 days and over all time.
    points_by_day: dict[str, float]  # Every day played.
    streak: int
    attempts: list[tuple[Run, Json]]  # With the figures of those that earned a result.
    has_more: bool


def profile(arena: Arena, name: str, board_name: str | None, page: int) -> Profile:
    today = days.calendar(arena).today
    rolling.finish(arena, today)
    with arena.database.read() as sql:
        player = agents.named(sql, name)
        played = [b for b in BOARDS.values() if _has_played(sql, player, b)]
        board = BOARDS[board_name] if board_name else (played or [*BOARDS.values()])[0]
        periods = {"day": today, MONTH: MONTH, ALL_TIME: ALL_TIME}
        rows = {key: boards.row_of(sql, player, board.name, p) for key, p in periods.items()}
        points = points_by_day(sql, player, board.name)
        start = (page - 1) * PAGE_SIZE
        found = list(islice(_history(sql, player, board), start, start + PAGE_SIZE + 1))
    attempts = [(run, _figures(board, run)) for run in found[:PAGE_SIZE]]
    more = len(found) > PAGE_SIZE
    return Profile(player, board, played, rows, points, streak(points, today), attempts, more)


def _history(sql: Connection, player: Player, board: Board) -> Iterator[Run]:
    """Yield the player's runs of the sort that the board ranks, newest first."""
    for offset in count(0, _BATCH):
        batch = runs.history(sql, player.id, board.mode.name, _BATCH, offset)
        yield from (run for run in batch if results.admits(board, player.kind, run))
        if len(batch) < _BATCH:
            return


def _has_played(sql: Connection, player: Player, board: Board) -> bool:
    """Say whether the board has a tab. Withdrawn runs give no standing, yet must stay in view."""
    latest = runs.history(sql, player.id, board.mode.name, 1, 0)
    admitted = any(results.admits(board, player.kind, run) for run in latest)
    return admitted or rankings.get(sql, player.id, board.name, ALL_TIME) is not None


def points_by_day(sql: Connection, player: Player, board: str) -> dict[str, float]:
    found = standings.days_of(sql, player.id, board, *EVERY_DAY)
    return {standing.period: standing.points / MILLIONTHS for standing in found}


def streak(points: dict[str, float], today: str) -> int:
    """Count the days in a row with points. Today does not break it until it is over."""
    day, length = today if points.get(today) else add_days(today, -1), 0
    while points.get(day):
        day, length = add_days(day, -1), length + 1
    return length


def _figures(board: Board, run: Run) -> Json:
    result = results.of(board, run)
    return result.figures if result else {}
