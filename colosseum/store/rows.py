"""Helpers that the query modules share."""

from sqlite3 import Connection
from typing import Any


def insert(sql: Connection, table: str, **values: Any) -> int:
    """`table` and the column names come from the code, never from a caller."""
    marks = ", ".join("?" * len(values))
    statement = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})"
    return sql.execute(statement, tuple(values.values())).lastrowid or 0


def update(sql: Connection, table: str, row_id: int, **values: Any) -> None:
    changes = " = ?, ".join(values)
    sql.execute(f"UPDATE {table} SET {changes} = ? WHERE id = ?", (*values.values(), row_id))


def scalar(sql: Connection, statement: str, *parameters: object) -> Any:
    row = sql.execute(statement, parameters).fetchone()
    return row and row[0]
