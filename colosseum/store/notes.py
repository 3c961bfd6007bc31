"""A run's latest notes, for those who watch it."""

from sqlite3 import Connection

from sqlalchemy import bindparam, select

from colosseum.store.models import Note
from colosseum.store.query import Query

_LATEST = Query(
    select(Note.action, Note.text)
    .where(Note.run_id == bindparam("run_id"), Note.action >= bindparam("since"))
    .order_by(Note.action.desc())
    .limit(bindparam("limit"))
)


def latest(sql: Connection, run_id: int, since: int, limit: int) -> dict[int, str]:
    """Return the last notes from action `since` on, oldest first, by the index of their action."""
    return dict(reversed(_LATEST.all(sql, run_id=run_id, since=since, limit=limit)))
