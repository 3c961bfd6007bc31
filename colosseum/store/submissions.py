"""Write-ups and self-reported results."""

from sqlite3 import Connection

from sqlalchemy import bindparam, delete, select

from colosseum.store import rows
from colosseum.store.base import Json
from colosseum.store.models import Player, Run
from colosseum.store.models import Submission as Submission
from colosseum.store.query import Query

_OLDEST_FIRST = select(Submission).order_by(Submission.id)
_APPROVED = _OLDEST_FIRST.where(Submission.status == "approved")


def get(sql: Connection, submission_id: int) -> Submission | None:
    """Return the submission with this id, or None."""
    return rows.find(sql, Submission, id=submission_id)


_WITH_STATUS = Query(_OLDEST_FIRST.where(Submission.status == bindparam("status")))


def with_status(sql: Connection, status: str) -> list[Submission]:
    """Return the submissions that have a status, oldest first."""
    return _WITH_STATUS.all(sql, status=status)


_RESULTS = Query(_APPROVED.where(Submission.kind == "result"))


def approved_results(sql: Connection) -> list[Submission]:
    """Return the approved benchmark results, oldest first."""
    return _RESULTS.all(sql)


_WRITEUPS = Query(
    _APPROVED.join_from(Submission, Run)
    .join_from(Run, Player)
    .where(
        Submission.kind == "writeup",
        Submission.day == bindparam("day"),
        Player.status == "active",
        Run.mark.is_(None),
        Run.day == Submission.day,  # A retired run has no day.
    )
)


def approved_writeups(sql: Connection, day: str) -> list[Submission]:
    """Return a day's approved write-ups whose runs still count, oldest first."""
    return _WRITEUPS.all(sql, day=day)


_DELETE_UNAPPROVED = Query(
    delete(Submission).where(
        Submission.run_id == bindparam("run_id"), Submission.status != "approved"
    )
)


def add(sql: Connection, kind: str, day: str, run_id: int | None, data: Json) -> None:
    """Store a submission under a new id. It replaces the run's write-ups but an approved one."""
    _DELETE_UNAPPROVED.run(sql, run_id=run_id)
    rows.insert(sql, Submission, kind=kind, status="pending", day=day, run_id=run_id, data=data)


_ITS_RUN = select(Submission.run_id).where(Submission.id == bindparam("id")).correlate(None)
_DELETE_EARLIER = Query(
    delete(Submission).where(
        Submission.id < bindparam("id"), Submission.run_id == _ITS_RUN.scalar_subquery()
    )
)


def set_status(sql: Connection, submission_id: int, status: str) -> None:
    """Set a submission's status. Approving a revised write-up deletes the one that it revises."""
    rows.update(sql, Submission, submission_id, status=status)
    if status == "approved":
        _DELETE_EARLIER.run(sql, id=submission_id)
