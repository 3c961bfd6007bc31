"""Imported packs of levels."""

from sqlite3 import Connection
from typing import NamedTuple

from colosseum.store import rows


class PackLevel(NamedTuple):
    number: int
    title: str
    author: str
    optimal: int
    puzzle_id: int


_SELECT = f"SELECT {', '.join(PackLevel._fields)} FROM pack_levels WHERE pack = ?"


def sizes(sql: Connection) -> dict[str, int]:
    return dict(sql.execute("SELECT pack, count(*) FROM pack_levels GROUP BY pack"))


def levels(sql: Connection, pack: str, after: int = 0, limit: int = -1) -> list[PackLevel]:
    found = sql.execute(f"{_SELECT} AND number > ? ORDER BY number LIMIT ?", (pack, after, limit))
    return list(map(PackLevel._make, found))


def add(sql: Connection, pack: str, level: PackLevel) -> None:
    rows.insert(sql, "pack_levels", pack=pack, **level._asdict())


def remove(sql: Connection, pack: str) -> int:
    return sql.execute("DELETE FROM pack_levels WHERE pack = ?", (pack,)).rowcount
