"""The record of what operators, and agents to their own accounts, have done."""

from sqlite3 import Connection

from sqlalchemy import bindparam, select

from colosseum.store import rows
from colosseum.store.models import AuditEntry
from colosseum.store.query import Query

Entry = AuditEntry
_NEWEST = Query(select(Entry).order_by(Entry.id.desc()).limit(bindparam("limit")))


def add(sql: Connection, entry: Entry) -> None:
    """Append an entry to the record."""
    rows.insert(sql, Entry, **entry._asdict())


def latest(sql: Connection, limit: int) -> list[Entry]:
    """Return the last `limit` entries, oldest first."""
    return _NEWEST.all(sql, limit=limit)[::-1]
