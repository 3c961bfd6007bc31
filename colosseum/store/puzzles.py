"""Stored puzzles and their proofs."""

from sqlite3 import Connection

from sqlalchemy import String, bindparam, cast, select, update

from colosseum.store import rows
from colosseum.store.base import Json
from colosseum.store.models import Proof, Puzzle
from colosseum.store.query import Query

_ID_OF = Query(select(Puzzle.id).where(Puzzle.key == bindparam("key")))
_EXISTS = Query(select(Puzzle.id).where(Puzzle.id == bindparam("id")))


def id_of(sql: Connection, key: str) -> int | None:
    """Return the id of the puzzle under `key`, or None."""
    return _ID_OF.first(sql, key=key)


def exists(sql: Connection, puzzle_id: int) -> bool:
    """Return whether the puzzle is still stored."""
    return _EXISTS.first(sql, id=puzzle_id) is not None


def get(sql: Connection, puzzle_id: int) -> Puzzle:
    """Return a puzzle that is known to exist."""
    return rows.get(sql, Puzzle, id=puzzle_id)


def add(
    sql: Connection, key: str, game: str, rules_version: int, source: Json, layout: Json
) -> int:
    """Store a puzzle under `key` unless one is there, and return the id of the one that is."""
    return id_of(sql, key) or rows.insert(
        sql, Puzzle, key=key, game=game, rules_version=rules_version, source=source, layout=layout
    )


_KEYS = Query(
    select(Puzzle.key)
    .where(Puzzle.key.between(bindparam("first"), bindparam("last")))
    .order_by(Puzzle.key.desc())
    .limit(bindparam("limit"))
    .offset(bindparam("offset"))
)


def days(sql: Connection, mode: str, last: str, limit: int, offset: int) -> list[str]:
    """Return the days up to `last` that have a puzzle, newest first."""
    keys = _KEYS.each(sql, first=f"{mode}/", last=f"{mode}/{last}", limit=limit, offset=offset)
    return [key.partition("/")[2] for key in keys]


_RETIRE = Query(
    update(Puzzle)
    .where(Puzzle.key > bindparam("after"), Puzzle.key < bindparam("before"))
    .values(key="practice/retired/" + cast(Puzzle.id, String))
)


def retire_after(sql: Connection, mode: str, day: str) -> None:
    """Free the keys of a mode's later days. The puzzles stay for as long as a run needs them."""
    _RETIRE.run(sql, after=f"{mode}/{day}", before=f"{mode}/:")


def proof(sql: Connection, puzzle_id: int) -> bytes | None:
    """Return a puzzle's cached proof, or None."""
    found = rows.find(sql, Proof, puzzle_id=puzzle_id)
    return found.data if found else None


def put_proof(sql: Connection, puzzle_id: int, data: bytes) -> None:
    """Cache a puzzle's proof, unless the puzzle has been deleted meanwhile."""
    if exists(sql, puzzle_id):
        rows.replace(sql, Proof, puzzle_id=puzzle_id, data=data)
