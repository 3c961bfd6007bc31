"""Players, their extra runs and invites."""

from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

from colosseum.store import rows


class Player(NamedTuple):
    id: int
    kind: str
    name: str | None
    country_code: str | None
    model: str | None
    harness: str | None
    ref_code: str | None
    referrer_id: int | None
    status: str
    run_id: int | None
    created_at: float
    rotated_at: float | None


_SELECT = f"SELECT {', '.join(Player._fields)} FROM players"


def find(
    sql: Connection, by: Literal["id", "key_hash", "name_key", "ref_code"], value: object
) -> Player | None:
    row = sql.execute(f"{_SELECT} WHERE {by} = ?", (value,)).fetchone()
    return Player._make(row) if row else None


def alike(sql: Connection, name_key: str, skeleton: str) -> list[Player]:
    """Return the players whose names are the same as one, or look the same."""
    statement = f"{_SELECT} WHERE name_key IN (?1, ?2) OR name_skeleton IN (?1, ?2)"
    return list(map(Player._make, sql.execute(statement, (name_key, skeleton))))


def get(sql: Connection, player_id: int) -> Player:
    player = find(sql, "id", player_id)
    assert player is not None
    return player


def add(sql: Connection, **values: Any) -> Player:
    return get(sql, rows.insert(sql, "players", status="active", **values))


def update(sql: Connection, player_id: int, **values: Any) -> None:
    rows.update(sql, "players", player_id, **values)


def delete(sql: Connection, player_id: int) -> None:
    """With all that is theirs. Take them off the rankings first, or the buckets would miscount."""
    sql.execute("DELETE FROM players WHERE id = ?", (player_id,))


def count(sql: Connection, kind: str) -> int:
    return int(rows.scalar(sql, "SELECT count(*) FROM players WHERE kind = ?", kind))


def grant(sql: Connection, player_id: int, day: str, cause: str, runs: int, most: int) -> None:
    sql.execute(
        "INSERT INTO grants (player_id, day, cause, runs) VALUES (?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET runs = min(runs + excluded.runs, ?)",
        (player_id, day, cause, runs, most),
    )


def add_invite(sql: Connection, code_hash: bytes, uses: int) -> None:
    rows.insert(sql, "invites", code_hash=code_hash, uses_left=uses)


def use_invite(sql: Connection, code_hash: bytes) -> bool:
    statement = "UPDATE invites SET uses_left = uses_left - 1 WHERE code_hash = ? AND uses_left > 0"
    return sql.execute(statement, (code_hash,)).rowcount > 0
