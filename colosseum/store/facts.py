"""Single values that describe the whole arena."""

from sqlite3 import Connection

from sqlalchemy import bindparam, delete, select

from colosseum.store import rows
from colosseum.store.models import Fact
from colosseum.store.query import Query

_EVERY = Query(select(Fact.name, Fact.value))
_TAKE = Query(delete(Fact).where(Fact.name == bindparam("name")).returning(Fact.value))


def read(sql: Connection) -> dict[str, str]:
    """Return every fact, by name."""
    return dict(_EVERY.each(sql))


def put(sql: Connection, name: str, value: str) -> None:
    """Set a fact."""
    rows.replace(sql, Fact, name=name, value=value)


def take(sql: Connection, name: str) -> str:
    """Delete a fact and return its value, or "" if there was none."""
    found: list[str] = _TAKE.all(sql, name=name)
    return found[0] if found else ""
