"""Imported packs of levels.

A large pack takes many transactions to add or remove. Meanwhile a row numbered 0 hides it.
"""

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
_PACKS = "SELECT pack, count(*) FROM pack_levels GROUP BY pack"


def sizes(sql: Connection) -> dict[str, int]:
    return dict(sql.execute(f"{_PACKS} HAVING min(number) > 0"))


def hidden(sql: Connection) -> dict[str, int]:
    """Each hidden pack, with its number of rows."""
    return dict(sql.execute(f"{_PACKS} HAVING min(number) = 0"))


def levels(sql: Connection, pack: str, after: int = 0, limit: int = -1) -> list[PackLevel]:
    if sql.execute(f"{_SELECT} AND number = 0", (pack,)).fetchone():
        return []
    found = sql.execute(f"{_SELECT} AND number > ? ORDER BY number LIMIT ?", (pack, after, limit))
    return list(map(PackLevel._make, found))


def add(sql: Connection, pack: str, level: PackLevel) -> None:
    rows.insert(sql, "pack_levels", pack=pack, **level._asdict())


def hide(sql: Connection, pack: str) -> None:
    sql.execute(
        "INSERT OR IGNORE INTO pack_levels (pack, number, title, author, optimal, puzzle_id)"
        " SELECT pack, 0, '', '', 0, puzzle_id FROM pack_levels WHERE pack = ? LIMIT 1",
        (pack,),
    )


def reveal(sql: Connection, pack: str) -> None:
    sql.execute("DELETE FROM pack_levels WHERE pack = ? AND number = 0", (pack,))


def remove_last(sql: Connection, pack: str, count: int) -> None:
    """Remove so many rows from the pack's end, so that the one that hides it goes last."""
    last = "SELECT number FROM pack_levels WHERE pack = :pack ORDER BY number DESC LIMIT :count"
    statement = f"DELETE FROM pack_levels WHERE pack = :pack AND number IN ({last})"
    sql.execute(statement, {"pack": pack, "count": count})
