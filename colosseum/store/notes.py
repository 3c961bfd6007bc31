"""The notes that players send with their actions."""

from sqlite3 import Connection

from sqlalchemy import bindparam, select

from colosseum.store import rows
from colosseum.store.models import Note
from colosseum.store.query import Query

_OF_RUN = select(Note.action, Note.text).where(Note.run_id == bindparam("run_id"))
_EVERY = Query(_OF_RUN)
_LATEST = Query(
    _OF_RUN.where(Note.action >= bindparam("since"))
    .order_by(Note.action.desc())
    .limit(bindparam("limit"))
)


def add(sql: Connection, run_id: int, action: int, text: str) -> None:
    """Store the note that came with a run's action."""
    rows.insert(sql, Note, run_id=run_id, action=action, text=text)


def of_run(sql: Connection, run_id: int) -> dict[int, str]:
    """Return a run's notes, by the index of their action."""
    return dict(_EVERY.each(sql, run_id=run_id))


def latest(sql: Connection, run_id: int, since: int, limit: int) -> dict[int, str]:
    """Return the last notes from action `since` on, oldest first, by the index of their action."""
    return dict(reversed(_LATEST.all(sql, run_id=run_id, since=since, limit=limit)))
