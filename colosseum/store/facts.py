"""Single values that describe the whole arena."""

from sqlite3 import Connection


def read(sql: Connection) -> dict[str, str]:
    return dict(sql.execute("SELECT name, value FROM facts"))


def put(sql: Connection, name: str, value: str) -> None:
    sql.execute("REPLACE INTO facts (name, value) VALUES (?, ?)", (name, value))


def take(sql: Connection, name: str) -> str:
    """Delete a fact and return its value, or "" if there was none."""
    found = sql.execute("DELETE FROM facts WHERE name = ? RETURNING value", (name,)).fetchall()
    return found[0][0] if found else ""
