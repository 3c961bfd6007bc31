"""What happened on a closed day."""

from collections import Counter
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import Refusal, unless_unavailable
from colosseum.games.protocol import Json
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.services import days
from colosseum.services.arena import Arena
from colosseum.services.modes import BOARDS, DAILY, MODES
from colosseum.services.play import puzzles
from colosseum.services.play.puzzles import Puzzle
from colosseum.services.ranking import boards
from colosseum.services.ranking.standings import KINDS
from colosseum.store import puzzles as stored
from colosseum.store import reports, submissions
from colosseum.store.rankings import Ranking
from colosseum.store.submissions import Submission

_PLAYERS_CELL = "$[0][0]"  # In a Sokoban state's JSON.
_DEATHS = ("trap", "dead_end", "budget")


class Report(NamedTuple):
    day: str
    maps: dict[str, Puzzle]  # By Sokoban mode, as is `figures`.
    figures: Json
    leaders: dict[tuple[str, str], boards.Page]  # By board and kind of player.
    writeups: list[Submission]


def days_with_reports(arena: Arena, limit: int, offset: int = 0) -> list[str]:
    closed = days.calendar(arena).closed
    with arena.database.read() as sql:
        return stored.days(sql, DAILY.name, closed, limit, offset)


def report(arena: Arena, day: str) -> Report:
    if day > days.calendar(arena).closed:
        raise Refusal("sealed", f"The report for {day} opens an hour after that day ends.", 403)
    if not (maps := _maps(arena, day)):
        raise Refusal("no_report", f"The arena was not running on {day}.", 404)
    counted = figures(arena, day)
    with arena.database.read() as sql:
        leaders = {
            (board, kind): boards.page(sql, Ranking(board, day, kind), limit=3)
            for board in BOARDS
            for kind in KINDS
        }
        return Report(day, maps, counted, leaders, submissions.approved_writeups(sql, day))


def figures(arena: Arena, day: str) -> Json:
    """Counted once for a closed day, and again only after moderation."""
    with arena.database.read() as sql:
        if known := reports.cached(sql, day):
            return known
    maps = _maps(arena, day)

    def count(sql: Connection) -> Json:
        return {mode: _count(sql, mode, puzzle) for mode, puzzle in maps.items()}

    with unless_unavailable(), arena.database.write() as sql:
        reports.keep(sql, day, count(sql))
    with arena.database.read() as sql:
        return reports.cached(sql, day) or count(sql)


def _maps(arena: Arena, day: str) -> dict[str, Puzzle]:
    names = (mode.name for mode in MODES.values() if mode.game is SOKOBAN)
    return {name: found for name in names if (found := puzzles.find(arena, f"{name}/{day}"))}


def _count(sql: Connection, mode: str, puzzle: Puzzle) -> Json:
    counted: Json = {kind: {"played": 0, "solved": 0, "steps": []} for kind in KINDS}
    for kind, steps, players in reports.best_steps(sql, puzzle.id, mode):
        counted[kind]["played"] += players
        if steps:
            counted[kind]["solved"] += players
            counted[kind]["steps"].append([steps, players])
    reasons: Counter[str] = Counter()
    deaths: Counter[int] = Counter()
    for reason, cell, lost in reports.losses(sql, puzzle.id, mode, _PLAYERS_CELL):
        reasons[reason] += lost
        deaths[cell] += lost * (reason in _DEATHS)
    source = {"tier": puzzle.content.tier, "optimal": len(puzzle.content.solution)}
    return counted | source | {"reasons": dict(reasons), "deaths": (+deaths).most_common()}
