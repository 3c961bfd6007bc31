"""Stored puzzles and their proofs."""

from sqlite3 import Connection
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from colosseum.store import rows


class StoredPuzzle(NamedTuple):
    game: str
    source: dict[str, Any]
    layout: dict[str, Any]


def id_of(sql: Connection, key: str) -> int | None:
    puzzle_id: int | None = rows.scalar(sql, "SELECT id FROM puzzles WHERE key = ?", key)
    return puzzle_id


def exists(sql: Connection, puzzle_id: int) -> bool:
    return bool(rows.scalar(sql, "SELECT 1 FROM puzzles WHERE id = ?", puzzle_id))


def get(sql: Connection, puzzle_id: int) -> StoredPuzzle:
    statement = "SELECT game, source, layout FROM puzzles WHERE id = ?"
    game, source, layout = sql.execute(statement, (puzzle_id,)).fetchone()
    return StoredPuzzle(game, from_json(source), from_json(layout))


def add(sql: Connection, key: str, rules_version: int, puzzle: StoredPuzzle) -> int:
    """The id under `key`: the first to store a puzzle there wins."""
    return id_of(sql, key) or rows.insert(
        sql,
        "puzzles",
        key=key,
        game=puzzle.game,
        rules_version=rules_version,
        source=to_json(puzzle.source).decode(),
        layout=to_json(puzzle.layout).decode(),
    )


def days(sql: Connection, mode: str, last: str, limit: int, offset: int) -> list[str]:
    """The days up to `last` that have a puzzle, newest first."""
    statement = (
        "SELECT key FROM puzzles WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT ? OFFSET ?"
    )
    found = sql.execute(statement, (f"{mode}/", f"{mode}/{last}", limit, offset))
    return [key.partition("/")[2] for (key,) in found]


def retire_after(sql: Connection, mode: str, day: str) -> None:
    """Free the keys of a mode's later days. The puzzles stay for as long as a run needs them."""
    statement = "UPDATE puzzles SET key = 'practice/retired/' || id WHERE key > ? AND key < ?"
    sql.execute(statement, (f"{mode}/{day}", f"{mode}/:"))


def proof(sql: Connection, puzzle_id: int) -> bytes | None:
    data: bytes | None = rows.scalar(sql, "SELECT data FROM proofs WHERE puzzle_id = ?", puzzle_id)
    return data


def put_proof(sql: Connection, puzzle_id: int, data: bytes) -> None:
    statement = "REPLACE INTO proofs (puzzle_id, data) SELECT id, ? FROM puzzles WHERE id = ?"
    sql.execute(statement, (data, puzzle_id))
