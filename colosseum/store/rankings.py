"""Rankings that stay as quick with 50,000 players as with 50.

A ranking is the standings of one board, period and kind of player, in the order of `place`.
SQLite can only count the rows before a place by visiting them, so each ranking is cut into buckets
of a few hundred that keep their own count. A rank is a sum over buckets plus a count inside one.
"""

import struct
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.store import rows

BUCKET = 128  # A bucket splits in two at twice this size.
UNLISTED = b"\xff"  # Begins the place of those who played but are not on the board.
_ID_BYTES = 4
IN_RANKING = "board = ?1 AND period = ?2 AND kind = ?3"


class Ranking(NamedTuple):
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
    def ranking(self) -> Ranking:
        return Ranking(self.board, self.period, self.kind)

    @property
    def listed(self) -> bool:
        return self.place < UNLISTED


SELECT = f"SELECT {', '.join(Standing._fields)} FROM standings"
_REPLACE = (
    f"REPLACE INTO standings ({', '.join(Standing._fields)})"
    f" VALUES ({', '.join('?' * len(Standing._fields))})"
)
_OWN = "player_id = ? AND board = ? AND period = ?"
_BUCKET_OF = f"(SELECT max(place) FROM buckets WHERE {IN_RANKING} AND place <= ?4)"


def place_of(player_id: int, sort_key: int | None, finished_at: float = 0.0) -> bytes:
    order = UNLISTED if sort_key is None else struct.pack(">QQ", sort_key, int(finished_at * 1e6))
    return order + player_id.to_bytes(_ID_BYTES)


def tie(place: bytes) -> bytes:
    """What players of equal rank have in common."""
    return place[:-_ID_BYTES]


def get(sql: Connection, player_id: int, board: str, period: str) -> Standing | None:
    row = sql.execute(f"{SELECT} WHERE {_OWN}", (player_id, board, period)).fetchone()
    return Standing._make(row) if row else None


def rank(sql: Connection, ranking: Ranking, place: bytes) -> int:
    return _count_before(sql, ranking, tie(place)) + 1


def listed(sql: Connection, ranking: Ranking) -> int:
    return _count_before(sql, ranking, UNLISTED)


def played(sql: Connection, ranking: Ranking) -> int:
    return int(rows.scalar(sql, f"SELECT total(size) FROM buckets WHERE {IN_RANKING}", *ranking))


def change(sql: Connection, old: Standing | None, new: Standing | None) -> None:
    if old == new:
        return
    if old:
        sql.execute(f"DELETE FROM standings WHERE {_OWN}", old[:3])
        _resize(sql, old, -1)
    if new:
        sql.execute(_REPLACE, new)
        _resize(sql, new, +1)


def replace(sql: Connection, ranking: Ranking, standings: Iterable[Standing]) -> None:
    sql.execute(f"DELETE FROM standings WHERE {IN_RANKING}", ranking)
    sql.executemany(_REPLACE, standings)
    recut(sql, ranking)


def recut(sql: Connection, ranking: Ranking) -> None:
    """Make the buckets even again."""
    statement = f"SELECT place FROM standings WHERE {IN_RANKING} ORDER BY place"
    places = [place for (place,) in sql.execute(statement, ranking)]
    sql.execute(f"DELETE FROM buckets WHERE {IN_RANKING}", ranking)
    for start in range(0, len(places), BUCKET):
        _put_bucket(sql, ranking, places[start] if start else b"", min(BUCKET, len(places) - start))


def _count_before(sql: Connection, ranking: Ranking, place: bytes) -> int:
    statement = (
        f"SELECT (SELECT total(size) FROM buckets WHERE {IN_RANKING} AND place < {_BUCKET_OF})"
        f" + (SELECT count(*) FROM standings WHERE {IN_RANKING}"
        f" AND place >= {_BUCKET_OF} AND place < ?4)"
    )
    return int(rows.scalar(sql, statement, *ranking, place))


def _resize(sql: Connection, standing: Standing, by: int) -> None:
    ranking = standing.ranking
    statement = f"SELECT place, size FROM buckets WHERE {IN_RANKING} AND place = {_BUCKET_OF}"
    first, size = sql.execute(statement, (*ranking, standing.place)).fetchone() or (b"", 0)
    size += by
    if size >= 2 * BUCKET:
        statement = f"SELECT place FROM standings WHERE {IN_RANKING} AND place >= ?4 ORDER BY place"
        middle = rows.scalar(sql, f"{statement} LIMIT 1 OFFSET {BUCKET}", *ranking, first)
        _put_bucket(sql, ranking, middle, size - BUCKET)
        size = BUCKET
    _put_bucket(sql, ranking, first, size)


def _put_bucket(sql: Connection, ranking: Ranking, place: bytes, size: int) -> None:
    statement = "REPLACE INTO buckets (board, period, kind, place, size) VALUES (?, ?, ?, ?, ?)"
    sql.execute(statement, (*ranking, place, size))
