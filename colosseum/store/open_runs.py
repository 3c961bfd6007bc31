"""Ending the runs that are still open when their day closes."""

from sqlite3 import Connection

from sqlalchemy import bindparam, delete, update

from colosseum.store.models import Run
from colosseum.store.query import Query, unindexed
from colosseum.store.runs import ON_DAYS

_STILL_OPEN = (
    ON_DAYS,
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
