"""Checks of the database's own structure, and walks over whole tables."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection

from colosseum.store import rankings, rows
from colosseum.store.rankings import Ranking, Standing

# SQLite's complaint about a damaged schema can quote bytes that are not text.
READ_ERRORS = sqlite3.DatabaseError, UnicodeDecodeError
_DAMAGE = {sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_LARGEST_PAGE = 65536


def is_damage(error: BaseException) -> bool:
    """Whether the fault is in the data, rather than a full disk, a lock or a permission."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return isinstance(error, READ_ERRORS) and code in _DAMAGE


def require_full_length(sql: Connection, file: Path) -> None:
    """Raise if the pages cannot all be there. SQLite misses a cut inside a page or under a log."""
    needed = rows.scalar(sql, "PRAGMA page_count") * rows.scalar(sql, "PRAGMA page_size")
    log = Path(f"{file.resolve()}-wal")
    logged = log.stat().st_size if log.exists() else 0
    unwritten = _LARGEST_PAGE if logged else 0  # The page that SQLite keeps for its locks.
    if file.stat().st_size + logged + unwritten < needed:
        raise sqlite3.DatabaseError("its end is missing")


def damage(sql: Connection) -> list[str]:
    problems = [text for (text,) in sql.execute("PRAGMA integrity_check") if text != "ok"]
    orphans = sql.execute("PRAGMA foreign_key_check")
    return problems + [
        f"a row of {table} points to no row of {other}" for table, _, other, _ in orphans
    ]


def played_puzzles(sql: Connection) -> list[int]:
    return [puzzle_id for (puzzle_id,) in sql.execute("SELECT DISTINCT puzzle_id FROM runs")]


def player_ids(sql: Connection) -> list[int]:
    return [player_id for (player_id,) in sql.execute("SELECT id FROM players")]


def standings_of(sql: Connection, player_id: int) -> set[Standing]:
    return set(
        map(Standing._make, sql.execute(f"{rankings.SELECT} WHERE player_id = ?", (player_id,)))
    )


def every_ranking(sql: Connection) -> list[Ranking]:
    columns = "SELECT DISTINCT board, period, kind"
    return list(
        map(Ranking._make, sql.execute(f"{columns} FROM standings UNION {columns} FROM buckets"))
    )


def miscounted_rankings(sql: Connection) -> Iterator[Ranking]:
    for ranking in every_ranking(sql):
        buckets = f"SELECT place, size FROM buckets WHERE {rankings.IN_RANKING} ORDER BY place DESC"
        below = f"SELECT count(*) FROM standings WHERE {rankings.IN_RANKING}"
        below += " AND place >= ?4 AND place < ?5"
        end = rankings.UNLISTED * 6
        for place, size in [*sql.execute(buckets, ranking), (b"", 0)]:
            if sql.execute(below, (*ranking, place, end)).fetchone()[0] != size:
                yield ranking
                break
            end = place
