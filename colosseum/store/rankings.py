"""Rankings that stay as quick with 50,000 players as with 50.

A ranking is the standings of one board, period and kind of player, in the order of `place`.
SQLite can only count the rows before a place by visiting them, so each ranking is cut into buckets
of a few hundred that keep their own count. A rank is a sum over buckets plus a count inside one.
"""

import struct
from sqlite3 import Connection

from sqlalchemy import ColumnElement, and_, bindparam, func, select

from colosseum.store import rows
from colosseum.store.models import UNLISTED as UNLISTED
from colosseum.store.models import Bucket
from colosseum.store.models import Ranking as Ranking
from colosseum.store.models import Standing as Standing
from colosseum.store.query import Query

BUCKET = 128  # A bucket splits in two at twice this size, and joins another below a quarter.
_ID_BYTES = 4


def in_ranking(model: type[Standing | Bucket]) -> ColumnElement[bool]:
    """Return the condition that a row is of the ranking whose fields are the parameters."""
    return and_(*(getattr(model, name) == bindparam(name) for name in Ranking._fields))


_BUCKET_START = (  # Of the bucket that holds `place`.
    select(func.max(Bucket.place))
    .where(in_ranking(Bucket), Bucket.place <= bindparam("place"))
    .correlate(None)
    .scalar_subquery()
)
_BUCKET_OF = Query(
    select(Bucket.place, Bucket.size).where(in_ranking(Bucket), Bucket.place == _BUCKET_START)
)
_SIZES = select(func.coalesce(func.sum(Bucket.size), 0)).where(in_ranking(Bucket))
_PLAYED = Query(_SIZES)
_IN_EARLIER_BUCKETS = _SIZES.where(Bucket.place < _BUCKET_START)
_EARLIER_IN_BUCKET = select(func.count()).where(
    in_ranking(Standing), Standing.place >= _BUCKET_START, Standing.place < bindparam("place")
)
_COUNT_BEFORE: Query[int] = Query(
    select(_IN_EARLIER_BUCKETS.scalar_subquery() + _EARLIER_IN_BUCKET.scalar_subquery())
)
_IN_ORDER = select(Standing.place).where(in_ranking(Standing)).order_by(Standing.place)
_PLACES = Query(_IN_ORDER)
_PLACE_AFTER = Query(
    _IN_ORDER.where(Standing.place >= bindparam("start")).limit(1).offset(bindparam("skip"))
)


def place_of(player_id: int, sort_key: int | None, finished_at: float = 0.0) -> bytes:
    """Return bytes that sort by key, then time, then player. Without a key they are unlisted."""
    order = UNLISTED if sort_key is None else struct.pack(">QQ", sort_key, int(finished_at * 1e6))
    return order + player_id.to_bytes(_ID_BYTES)


def tie(place: bytes) -> bytes:
    """Return the part of a place that players of equal rank share."""
    return place[:-_ID_BYTES]


def get(sql: Connection, player_id: int, board: str, period: str) -> Standing | None:
    """Return a player's standing on a board for a period, or None."""
    return rows.find(sql, Standing, player_id=player_id, board=board, period=period)


def rank(sql: Connection, ranking: Ranking, place: bytes) -> int:
    """Return the rank of a place, counting from 1. Ties share a rank."""
    return _COUNT_BEFORE.one(sql, **ranking._asdict(), place=tie(place)) + 1


def listed(sql: Connection, ranking: Ranking) -> int:
    """Return how many players the ranking shows."""
    return _COUNT_BEFORE.one(sql, **ranking._asdict(), place=UNLISTED)


def played(sql: Connection, ranking: Ranking) -> int:
    """Return how many players the ranking holds, listed or not."""
    return _PLAYED.one(sql, **ranking._asdict())


def change(sql: Connection, old: Standing | None, new: Standing | None) -> None:
    """Add, replace or remove a standing, and keep the buckets' counts right."""
    if old == new:
        return
    if old:
        rows.delete(sql, Standing, player_id=old.player_id, board=old.board, period=old.period)
        _resize_bucket(sql, old.ranking, old.place, -1)
    if new:
        rows.replace(sql, Standing, **new._asdict())
        _resize_bucket(sql, new.ranking, new.place, +1)


def recut(sql: Connection, ranking: Ranking) -> None:
    """Cut the ranking into buckets of even size again."""
    places = _PLACES.all(sql, **ranking._asdict())
    rows.delete(sql, Bucket, **ranking._asdict())
    for start in range(0, len(places), BUCKET):
        _put_bucket(sql, ranking, places[start] if start else b"", min(BUCKET, len(places) - start))


def _resize_bucket(sql: Connection, ranking: Ranking, place: bytes, by: int) -> None:
    """Change the count of the place's bucket. Split it if large; if small, join the one before."""
    start, size = _BUCKET_OF.first(sql, **ranking._asdict(), place=place) or (b"", 0)
    size += by
    if start and by < 0 and size < BUCKET // 4:
        rows.delete(sql, Bucket, **ranking._asdict(), place=start)
        _resize_bucket(sql, ranking, start, size)
        return
    if size >= 2 * BUCKET:
        middle = _PLACE_AFTER.one(sql, **ranking._asdict(), start=start, skip=BUCKET)
        _put_bucket(sql, ranking, middle, size - BUCKET)
        size = BUCKET
    _put_bucket(sql, ranking, start, size)


def _put_bucket(sql: Connection, ranking: Ranking, place: bytes, size: int) -> None:
    """Store the size of the bucket that starts at `place`."""
    rows.replace(sql, Bucket, **ranking._asdict(), place=place, size=size)
