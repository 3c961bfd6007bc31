"""A whole board as a file."""

from contextlib import closing
from pathlib import Path

from pydantic_core import to_json

from colosseum.games.protocol import Json
from colosseum.games.registry import GAMES
from colosseum.games.spec import EVALUATION
from colosseum.services.accounts import limits
from colosseum.services.arena import Caller
from colosseum.services.evaluations import boards as suite_boards
from colosseum.services.evaluations import referee, suites
from colosseum.services.ranking import boards
from colosseum.store.database import Database
from colosseum.store.rankings import Ranking
from colosseum.store.standings import Filter
from colosseum.text import as_csv


def export(caller: Caller, ranking: Ranking, wanted: Filter, file_type: str) -> bytes:
    with limits.spending(caller, limits.EXPORTS):
        return caller.arena.jobs.run(
            0.5, _write, caller.arena.database.path, ranking, wanted, file_type
        )


def export_suite(caller: Caller, game: str, suite: str, wanted: Filter, file_type: str) -> bytes:
    arena = caller.arena
    suites.require_known(GAMES[game], suite)
    referee.finish_overdue(arena)
    with limits.spending(caller, limits.EXPORTS):
        return arena.jobs.run(
            0.5, _write_suite, arena.database.path, game, suite, wanted, file_type
        )


def _write(path: Path, ranking: Ranking, wanted: Filter, file_type: str) -> bytes:
    with closing(Database(path)) as database, database.read() as sql:
        rows = list(boards.rows(sql, ranking, wanted))
    return _as_file(rows, file_type, mode=ranking.board, period=ranking.period)


def _write_suite(path: Path, game: str, suite: str, wanted: Filter, file_type: str) -> bytes:
    with closing(Database(path)) as database, database.read() as sql:
        board = suite_boards.read(sql, game, suite)
    _, rows = board.rows(wanted, len(board.placed))
    return _as_file(rows, file_type, mode=EVALUATION, game=game, suite=suite)


def _as_file(rows: list[Json], file_type: str, **heading: str) -> bytes:
    if file_type == "csv":
        return as_csv(list(rows[0]) if rows else ["rank", "name"], rows)
    return to_json({"ok": True, **heading, "rows": rows})
