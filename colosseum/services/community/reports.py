"""What happened on a closed day."""

from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import Refusal, unless_unavailable
from colosseum.games.protocol import Json
from colosseum.games.registry import BOARDS, DEFAULT_MODE, GAMES, MODES
from colosseum.games.spec import KINDS, DayRun
from colosseum.phrases import phrase
from colosseum.services import days
from colosseum.services.arena import Arena
from colosseum.services.puzzle import Puzzle
from colosseum.services.ranking import boards, results
from colosseum.services.runs import puzzles
from colosseum.store import audit, reports, submissions
from colosseum.store import puzzles as stored
from colosseum.store.rankings import Ranking
from colosseum.store.submissions import Submission


class Report(NamedTuple):
    day: str
    maps: dict[str, Puzzle]  # By mode, as is `figures`.
    figures: Json
    leaders: dict[tuple[str, str], boards.Page]  # By board and kind of player.
    writeups: list[Submission]


def days_with_reports(arena: Arena, limit: int, offset: int = 0) -> list[str]:
    closed = days.calendar(arena).closed
    with arena.database.read() as sql:
        return stored.days(sql, DEFAULT_MODE.name, closed, limit, offset)


def report(arena: Arena, day: str) -> Report:
    if day > days.calendar(arena).closed:
        message = phrase("The report for %(day)s opens an hour after that day ends.", day=day)
        raise Refusal("sealed", message, 403)
    if not (maps := _maps(arena, day)):
        raise Refusal("no_report", phrase("The arena was not running on %(day)s.", day=day), 404)
    counted = figures(arena, day)
    with arena.database.read() as sql:
        leaders = {
            (board, kind): boards.page(sql, Ranking(board, day, kind), limit=3)
            for board in BOARDS
            for kind in KINDS
        }
        return Report(day, maps, counted, leaders, submissions.approved_writeups(sql, day))


def figures(arena: Arena, day: str) -> Json:
    """Return a closed day's figures. They are counted once, and again only after moderation."""
    with arena.database.read() as sql:
        if known := reports.cached(sql, day):
            return known
    maps = _maps(arena, day)
    with arena.database.read() as sql:
        counted = {mode: _count(sql, mode, puzzle) for mode, puzzle in maps.items()}
        moderated = audit.latest(sql, 1)
    # Counting is too slow for the write lock, so the result is kept only if nothing has changed.
    with unless_unavailable(), arena.database.write() as sql:
        if audit.latest(sql, 1) == moderated:
            reports.keep(sql, day, counted)
    return counted


def _maps(arena: Arena, day: str) -> dict[str, Puzzle]:
    """Return the day's puzzles, of the modes whose game has something to say about one."""
    names = (mode.name for mode in MODES.values() if GAMES[mode.game].summarise_day)
    return {name: found for name in names if (found := puzzles.find(arena, f"{name}/{day}"))}


def _count(sql: Connection, mode: str, puzzle: Puzzle) -> Json:
    summarise = GAMES[puzzle.game.name].summarise_day
    assert summarise is not None
    played = (
        DayRun(kind, is_best, run.player_id, run.reason, results.state_of(BOARDS[mode], run))
        for run, kind, is_best in reports.counted_runs(sql, puzzle.id, mode)
    )
    return summarise(puzzle.content, played)
