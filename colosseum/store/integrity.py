"""Checks of the database's own structure, and walks over whole tables."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection

from sqlalchemy import bindparam, func, select, union

from colosseum.store.database import scalar
from colosseum.store.models import UNLISTED, BestSolve, Bucket, Player, Ranking, Run, Standing
from colosseum.store.query import Query
from colosseum.store.rankings import in_ranking

# SQLite's complaint about a damaged schema can quote bytes that are not text.
READ_ERRORS = sqlite3.DatabaseError, UnicodeDecodeError
_DAMAGE = {sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_LARGEST_PAGE = 65536

_PLAYED_PUZZLES = Query(union(select(Run.puzzle_id), select(BestSolve.puzzle_id)))
_PLAYER_IDS = Query(select(Player.id))
_STANDINGS = Query(select(Standing).where(Standing.player_id == bindparam("player_id")))
_RANKINGS = Query(
    union(
        select(Standing.board, Standing.period, Standing.kind).distinct(),
        select(Bucket.board, Bucket.period, Bucket.kind).distinct(),
    )
)
_BUCKETS = Query(
    select(Bucket.place, Bucket.size).where(in_ranking(Bucket)).order_by(Bucket.place.desc())
)
_COUNT_BETWEEN = Query(
    select(func.count()).where(
        in_ranking(Standing),
        Standing.place >= bindparam("start"),
        Standing.place < bindparam("end"),
    )
)


def is_damage(error: BaseException) -> bool:
    """Return whether the fault is in the data, and not a full disk, a lock or a permission."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return isinstance(error, READ_ERRORS) and code in _DAMAGE


def require_full_length(sql: Connection, file: Path) -> None:
    """Raise if the pages cannot all be there. SQLite misses a cut inside a page or under a log."""
    needed = scalar(sql, "PRAGMA page_count") * scalar(sql, "PRAGMA page_size")
    log = Path(f"{file.resolve()}-wal")
    logged = log.stat().st_size if log.exists() else 0
    unwritten = _LARGEST_PAGE if logged else 0  # The page that SQLite keeps for its locks.
    if file.stat().st_size + logged + unwritten < needed:
        raise sqlite3.DatabaseError("its end is missing")


def damage(sql: Connection) -> list[str]:
    """Return what SQLite finds wrong with the file and its foreign keys."""
    problems = [text for (text,) in sql.execute("PRAGMA integrity_check") if text != "ok"]
    orphans = sql.execute("PRAGMA foreign_key_check")
    return problems + [
        f"a row of {table} points to no row of {other}" for table, _, other, _ in orphans
    ]


def played_puzzles(sql: Connection) -> list[int]:
    """Return the id of every puzzle that has a run or a best solve."""
    return _PLAYED_PUZZLES.all(sql)


def player_ids(sql: Connection) -> list[int]:
    """Return every player's id."""
    return _PLAYER_IDS.all(sql)


def standings_of(sql: Connection, player_id: int) -> set[Standing]:
    """Return all of a player's stored standings."""
    return set(_STANDINGS.each(sql, player_id=player_id))


def every_ranking(sql: Connection) -> list[Ranking]:
    """Return each ranking that has a standing or a bucket."""
    return list(map(Ranking._make, _RANKINGS.each(sql)))


def miscounted_rankings(sql: Connection) -> Iterator[Ranking]:
    """Yield each ranking in which a bucket's size is not its number of standings."""
    for ranking in every_ranking(sql):
        end = UNLISTED * 6
        for start, size in [*_BUCKETS.each(sql, **ranking._asdict()), (b"", 0)]:
            if _COUNT_BETWEEN.one(sql, **ranking._asdict(), start=start, end=end) != size:
                yield ranking
                break
            end = start
