"""A whole board as a file."""

from contextlib import closing
from pathlib import Path

from pydantic_core import to_json

from colosseum.services import boards, limits
from colosseum.services.arena import Caller
from colosseum.store.database import Database
from colosseum.store.ladders import Ladder
from colosseum.store.standings import Filter
from colosseum.text import as_csv


def export(caller: Caller, ladder: Ladder, wanted: Filter, file_type: str) -> bytes:
    with limits.spending(caller, limits.EXPORTS):
        return caller.arena.jobs.run(
            0.5, _write, caller.arena.database.path, ladder, wanted, file_type
        )


def _write(path: Path, ladder: Ladder, wanted: Filter, file_type: str) -> bytes:
    with closing(Database(path)) as database, database.read() as sql:
        rows = list(boards.rows(sql, ladder, wanted))
    if file_type == "csv":
        return as_csv(list(rows[0]) if rows else ["rank", "name"], rows)
    return to_json({"ok": True, "mode": ladder.board, "period": ladder.period, "rows": rows})
