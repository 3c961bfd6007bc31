"""Counts over a day's runs, and the cache that keeps them."""

from sqlite3 import Connection
from typing import Any

from pydantic_core import from_json, to_json

from colosseum.store import rows

_COUNTED = (
    "FROM runs r JOIN players p ON p.id = r.player_id"
    " WHERE r.puzzle_id = ? AND +r.mode = ? AND r.mark IS NULL AND p.status = 'active'"
)


def best_steps(sql: Connection, puzzle_id: int, mode: str) -> list[tuple[str, int | None, int]]:
    """How many players of each kind had each best number of steps; None where unsolved."""
    bests = (
        f"SELECT kind, min(iif(r.status = 'solved', steps, NULL)) AS best {_COUNTED} GROUP BY p.id"
    )
    statement = f"SELECT kind, best, count(*) FROM ({bests}) GROUP BY kind, best"
    return sql.execute(statement, (puzzle_id, mode)).fetchall()


def losses(sql: Connection, puzzle_id: int, mode: str, path: str) -> list[tuple[str, Any, int]]:
    """How many runs were lost for each reason and each value at the JSON `path` of their state."""
    what = "SELECT reason, json_extract(state, ?), count(*)"
    statement = f"{what} {_COUNTED} AND reason IS NOT NULL GROUP BY 1, 2"
    return sql.execute(statement, (path, puzzle_id, mode)).fetchall()


def cached(sql: Connection, day: str) -> dict[str, Any] | None:
    data = rows.scalar(sql, "SELECT data FROM reports WHERE day = ?", day)
    return from_json(data) if data else None


def keep(sql: Connection, day: str, data: dict[str, Any]) -> None:
    sql.execute("REPLACE INTO reports (day, data) VALUES (?, ?)", (day, to_json(data).decode()))


def forget(sql: Connection, day: str) -> None:
    sql.execute("DELETE FROM reports WHERE day = ?", (day,))


def forget_after(sql: Connection, day: str) -> None:
    sql.execute("DELETE FROM reports WHERE day > ?", (day,))
