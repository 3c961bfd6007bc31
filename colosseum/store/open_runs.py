"""Ending the runs that are still open when their day closes."""

from sqlite3 import Connection

from sqlalchemy import bindparam, delete, select, update

from colosseum.store.models import Puzzle, Run
from colosseum.store.query import Query, unindexed

_ON_DAYS = select(Puzzle.id).where(Puzzle.key > bindparam("after"), Puzzle.key <= bindparam("last"))
_STILL_OPEN = (
    Run.puzzle_id.in_(_ON_DAYS),
    Run.player_id.between(bindparam("first_id"), bindparam("last_id")),
    unindexed(Run.mode) == bindparam("mode"),  # Use the puzzle's index, not the player's.
    Run.status == "playing",
)
_DELETE_UNSTARTED = Query(delete(Run).where(Run.started_at.is_(None), *_STILL_OPEN))
_EXPIRE = Query(update(Run).where(*_STILL_OPEN).values(status="failed", reason="expired"))


def end(sql: Connection, mode: str, after: str, last: str, first_id: int, last_id: int) -> None:
    """Expire those players' started runs of those days, and forget the ones that never began."""
    keys = {"after": f"{mode}/{after}", "last": f"{mode}/{last}"}
    for query in (_DELETE_UNSTARTED, _EXPIRE):
        query.run(sql, mode=mode, **keys, first_id=first_id, last_id=last_id)
