"""Rankings that stay as quick with 50,000 players as with 50.

A ladder is the standings of one board, period and kind of player, in the order of `place`.
SQLite can only count the rows before a place by visiting them, so each ladder is cut into rungs
of a few hundred that keep their own count. A rank is a sum over rungs plus a count inside one.
"""

import struct
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.store import rows

RUNG = 128  # A rung splits in two at twice this size.
UNLISTED = b"\xff"  # Begins the place of those who played but are not on the board.
_ID_BYTES = 4
ON_LADDER = "board = ?1 AND period = ?2 AND kind = ?3"


class Ladder(NamedTuple):
    board: str
    period: str
    kind: str


class Standing(NamedTuple):
    player_id: int
    board: str
    period: str
    kind: str
    place: bytes
    points: int
    ratio: int
    days: int
    run_id: int | None
    harness: str | None
    country_code: str | None

    @property
    def ladder(self) -> Ladder:
        return Ladder(self.board, self.period, self.kind)

    @property
    def listed(self) -> bool:
        return self.place < UNLISTED


SELECT = f"SELECT {', '.join(Standing._fields)} FROM standings"
_REPLACE = (
    f"REPLACE INTO standings ({', '.join(Standing._fields)})"
    f" VALUES ({', '.join('?' * len(Standing._fields))})"
)
_OWN = "player_id = ? AND board = ? AND period = ?"
_RUNG_OF = f"(SELECT max(place) FROM rungs WHERE {ON_LADDER} AND place <= ?4)"


def place_of(player_id: int, merit: int | None, finished_at: float = 0.0) -> bytes:
    order = UNLISTED if merit is None else struct.pack(">QQ", merit, int(finished_at * 1e6))
    return order + player_id.to_bytes(_ID_BYTES)


def tie(place: bytes) -> bytes:
    """What players of equal rank have in common."""
    return place[:-_ID_BYTES]


def get(sql: Connection, player_id: int, board: str, period: str) -> Standing | None:
    row = sql.execute(f"{SELECT} WHERE {_OWN}", (player_id, board, period)).fetchone()
    return Standing._make(row) if row else None


def rank(sql: Connection, ladder: Ladder, place: bytes) -> int:
    return _count_before(sql, ladder, tie(place)) + 1


def listed(sql: Connection, ladder: Ladder) -> int:
    return _count_before(sql, ladder, UNLISTED)


def played(sql: Connection, ladder: Ladder) -> int:
    return int(rows.scalar(sql, f"SELECT total(size) FROM rungs WHERE {ON_LADDER}", *ladder))


def change(sql: Connection, old: Standing | None, new: Standing | None) -> None:
    if old == new:
        return
    if old:
        sql.execute(f"DELETE FROM standings WHERE {_OWN}", old[:3])
        _resize(sql, old, -1)
    if new:
        sql.execute(_REPLACE, new)
        _resize(sql, new, +1)


def replace(sql: Connection, ladder: Ladder, standings: Iterable[Standing]) -> None:
    sql.execute(f"DELETE FROM standings WHERE {ON_LADDER}", ladder)
    sql.executemany(_REPLACE, standings)
    recut(sql, ladder)


def recut(sql: Connection, ladder: Ladder) -> None:
    """Make the rungs even again."""
    statement = f"SELECT place FROM standings WHERE {ON_LADDER} ORDER BY place"
    places = [place for (place,) in sql.execute(statement, ladder)]
    sql.execute(f"DELETE FROM rungs WHERE {ON_LADDER}", ladder)
    for start in range(0, len(places), RUNG):
        _put_rung(sql, ladder, places[start] if start else b"", min(RUNG, len(places) - start))


def _count_before(sql: Connection, ladder: Ladder, place: bytes) -> int:
    statement = (
        f"SELECT (SELECT total(size) FROM rungs WHERE {ON_LADDER} AND place < {_RUNG_OF})"
        f" + (SELECT count(*) FROM standings WHERE {ON_LADDER}"
        f" AND place >= {_RUNG_OF} AND place < ?4)"
    )
    return int(rows.scalar(sql, statement, *ladder, place))


def _resize(sql: Connection, standing: Standing, by: int) -> None:
    ladder = standing.ladder
    statement = f"SELECT place, size FROM rungs WHERE {ON_LADDER} AND place = {_RUNG_OF}"
    first, size = sql.execute(statement, (*ladder, standing.place)).fetchone() or (b"", 0)
    size += by
    if size >= 2 * RUNG:
        statement = f"SELECT place FROM standings WHERE {ON_LADDER} AND place >= ?4 ORDER BY place"
        middle = rows.scalar(sql, f"{statement} LIMIT 1 OFFSET {RUNG}", *ladder, first)
        _put_rung(sql, ladder, middle, size - RUNG)
        size = RUNG
    _put_rung(sql, ladder, first, size)


def _put_rung(sql: Connection, ladder: Ladder, place: bytes, size: int) -> None:
    statement = "REPLACE INTO rungs (board, period, kind, place, size) VALUES (?, ?, ?, ?, ?)"
    sql.execute(statement, (*ladder, place, size))
