"""Write-ups and self-reported results."""

from sqlite3 import Connection
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from colosseum.store import rows


class Submission(NamedTuple):
    id: int
    kind: str
    status: str
    day: str
    run_id: int | None
    author: str | None  # Of a write-up.
    data: dict[str, Any]


def _where(sql: Connection, condition: str, *parameters: object) -> list[Submission]:
    found = sql.execute(
        "SELECT s.id, s.kind, s.status, s.day, s.run_id, p.name, s.data FROM submissions s"
        " LEFT JOIN runs r ON r.id = s.run_id LEFT JOIN players p ON p.id = r.player_id"
        f" WHERE {condition} ORDER BY s.id",
        parameters,
    )
    return [Submission._make((*row[:-1], from_json(row[-1]))) for row in found]


def get(sql: Connection, submission_id: int) -> Submission | None:
    return next(iter(_where(sql, "s.id = ?", submission_id)), None)


def with_status(sql: Connection, status: str) -> list[Submission]:
    return _where(sql, "s.status = ?", status)


def approved_results(sql: Connection) -> list[Submission]:
    return _where(sql, "s.kind = 'result' AND s.status = 'approved'")


def approved_writeups(sql: Connection, day: str) -> list[Submission]:
    shown = "s.status = 'approved' AND p.status = 'active' AND r.mark IS NULL"
    shown += " AND r.day = s.day"  # A retired run has no day.
    return _where(sql, f"s.kind = 'writeup' AND s.day = ? AND {shown}", day)


def add(sql: Connection, kind: str, day: str, run_id: int | None, data: dict[str, Any]) -> None:
    """Store a submission under a new id. It replaces the run's write-ups but an approved one."""
    sql.execute("DELETE FROM submissions WHERE run_id = ? AND status != 'approved'", (run_id,))
    columns = {"kind": kind, "day": day, "run_id": run_id, "data": to_json(data).decode()}
    rows.insert(sql, "submissions", status="pending", **columns)


def set_status(sql: Connection, submission_id: int, status: str) -> None:
    """Approving a revised write-up deletes the one that it revises."""
    rows.update(sql, "submissions", submission_id, status=status)
    if status == "approved":
        same_run = "run_id = (SELECT run_id FROM submissions WHERE id = ?1)"
        sql.execute(f"DELETE FROM submissions WHERE id < ?1 AND {same_run}", (submission_id,))
