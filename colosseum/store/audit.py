"""The record of what operators, and agents to their own accounts, have done."""

from sqlite3 import Connection
from typing import NamedTuple

from colosseum.store import rows


class Entry(NamedTuple):
    at: float
    actor: str
    action: str
    subject: str
    detail: str


def add(sql: Connection, entry: Entry) -> None:
    rows.insert(sql, "audit_log", **entry._asdict())


def latest(sql: Connection, limit: int) -> list[Entry]:
    statement = f"SELECT {', '.join(Entry._fields)} FROM audit_log ORDER BY id DESC LIMIT ?"
    return list(map(Entry._make, sql.execute(statement, (limit,))))[::-1]
