"""The runs that a day's report counts, and the cache that keeps its figures."""

from collections.abc import Iterator
from sqlite3 import Connection

from sqlalchemy import bindparam, delete, select

from colosseum.store import rows
from colosseum.store.base import Json
from colosseum.store.models import Player, Report, Run, Standing
from colosseum.store.query import Query, unindexed

_COUNTED = Query(
    select(Run, Player.kind, Standing.run_id.is_not_distinct_from(Run.id))
    .join_from(Run, Player)
    .outerjoin(
        Standing,
        (Standing.player_id == Run.player_id)
        & (Standing.board == Run.mode)
        & (Standing.period == Run.day),
    )
    .where(
        Run.puzzle_id == bindparam("puzzle_id"),
        unindexed(Run.mode) == bindparam("mode"),
        Run.mark.is_(None),
        Player.status == "active",
    )
)


def counted_runs(sql: Connection, puzzle_id: int, mode: str) -> Iterator[tuple[Run, str, bool]]:
    """Return the puzzle's unmarked runs in a mode, by active players.

    Each comes with its player's kind, and whether it is their best of the day: the one that
    their standing points to, on the board named after the mode.
    """
    return _COUNTED.each(sql, puzzle_id=puzzle_id, mode=mode)


def cached(sql: Connection, day: str) -> Json | None:
    """Return a day's cached figures, or None."""
    found = rows.find(sql, Report, day=day)
    return found.data if found else None


def keep(sql: Connection, day: str, data: Json) -> None:
    """Cache a day's figures."""
    rows.replace(sql, Report, day=day, data=data)


def forget(sql: Connection, day: str) -> None:
    """Delete a day's cached figures."""
    rows.delete(sql, Report, day=day)


_FORGET_AFTER = Query(delete(Report).where(Report.day > bindparam("day")))


def forget_after(sql: Connection, day: str) -> None:
    """Delete the cached figures of every later day."""
    _FORGET_AFTER.run(sql, day=day)
