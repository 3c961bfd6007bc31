"""A whole board as a file."""

from contextlib import closing
from pathlib import Path

from pydantic_core import to_json

from colosseum.services.accounts import limits
from colosseum.services.arena import Caller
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


def _write(path: Path, ranking: Ranking, wanted: Filter, file_type: str) -> bytes:
    with closing(Database(path)) as database, database.read() as sql:
        rows = list(boards.rows(sql, ranking, wanted))
    if file_type == "csv":
        return as_csv(list(rows[0]) if rows else ["rank", "name"], rows)
    return to_json({"ok": True, "mode": ranking.board, "period": ranking.period, "rows": rows})
