"""Runs and their notes."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from colosseum.store import rows


class Run(NamedTuple):
    id: int
    player_id: int
    puzzle_id: int
    mode: str
    view: str
    day: str | None
    attempt: int
    seed: str
    actions: str
    state: str
    status: str
    reason: str | None
    steps: int
    score: int | None
    opened_at: float
    started_at: float | None
    moved_at: float | None
    mark: str | None
    rules_version: int = 1
    note_bytes: int = 0

    @property
    def elapsed(self) -> float:
        return max(0.0, (self.moved_at or 0.0) - (self.started_at or 0.0))

    @property
    def action_list(self) -> list[str]:
        return self.actions.split(",") if self.actions else []


_SELECT = f"SELECT {', '.join(Run._fields)} FROM runs"


def _where(sql: Connection, condition: str, *parameters: object) -> Iterator[Run]:
    return map(Run._make, sql.execute(f"{_SELECT} WHERE {condition}", parameters))


def get(sql: Connection, run_id: int | None) -> Run | None:
    return next(_where(sql, "id = ?", run_id), None)


def add(sql: Connection, **values: Any) -> Run:
    return next(_where(sql, "id = ?", rows.insert(sql, "runs", actions="", **values)))


def update(sql: Connection, run: Run, **values: Any) -> Run:
    rows.update(sql, "runs", run.id, **values)
    return run._replace(**values)


def of_days(sql: Connection, player_id: int, mode: str, first: str, last: str) -> list[Run]:
    condition = "player_id = ? AND mode = ? AND day BETWEEN ? AND ? ORDER BY day, id"
    return list(_where(sql, condition, player_id, mode, first, last))


def of_puzzle(sql: Connection, puzzle_id: int) -> Iterator[Run]:
    return _where(sql, "puzzle_id = ?", puzzle_id)


def latest(sql: Connection, player_id: int, mode: str) -> Run | None:
    condition = "player_id = ? AND mode = ? ORDER BY day DESC, id DESC LIMIT 1"
    return next(_where(sql, condition, player_id, mode), None)


def open_on(sql: Connection, puzzle_id: int, player_id: int, mode: str, view: str) -> Run | None:
    # The plus keeps SQLite on the puzzle's index, and off the one over all the player's runs.
    condition = "puzzle_id = ? AND player_id = ? AND +mode = ? AND view = ? AND status = 'playing'"
    return next(_where(sql, condition, puzzle_id, player_id, mode, view), None)


def history(sql: Connection, player_id: int, mode: str, limit: int, offset: int) -> list[Run]:
    """A player's started runs, newest first."""
    condition = "player_id = ? AND mode = ? AND started_at IS NOT NULL"
    order = "ORDER BY day DESC, id DESC LIMIT ? OFFSET ?"
    return list(_where(sql, f"{condition} {order}", player_id, mode, limit, offset))


def opened_and_granted(sql: Connection, player_id: int, mode: str, day: str) -> tuple[int, int]:
    counts: tuple[int, int] = sql.execute(
        "SELECT (SELECT count(*) FROM runs WHERE player_id = ?1 AND mode = ?2 AND day = ?3),"
        " (SELECT coalesce(sum(runs), 0) FROM grants WHERE player_id = ?1 AND day = ?3)",
        (player_id, mode, day),
    ).fetchone()
    return counts


def last_move(
    sql: Connection, player_id: int, modes: Sequence[str], since_day: str, now: float
) -> float:
    """Return when the player last moved. A time after `now` is from a wrong clock."""
    condition = f"player_id = ? AND mode IN ({', '.join('?' * len(modes))}) AND day >= ?"
    statement = f"SELECT max(moved_at) FROM runs WHERE {condition} AND moved_at <= ?"
    return rows.scalar(sql, statement, player_id, *modes, since_day, now) or 0.0


def close_days(sql: Connection, mode: str, after: str, last: str) -> None:
    """Expire the started runs of those days, and forget the ones that never began."""
    still_open = (
        "status = 'playing' AND mode = ? AND puzzle_id IN"
        " (SELECT id FROM puzzles WHERE key > ? AND key <= ?)"
    )
    parameters = (mode, f"{mode}/{after}", f"{mode}/{last}")
    sql.execute(f"DELETE FROM runs WHERE started_at IS NULL AND {still_open}", parameters)
    expire = "UPDATE runs SET status = 'failed', reason = 'expired'"
    sql.execute(f"{expire} WHERE {still_open}", parameters)


def unrank_after(sql: Connection, mode: str, day: str, new_mode: str) -> list[int]:
    """End the runs of a mode's later days and give them `new_mode`. Returns their players."""
    close_days(sql, mode, day, ":")
    later = "puzzle_id IN (SELECT id FROM puzzles WHERE key > ? AND key < ?) AND +mode = ?"
    statement = f"UPDATE runs SET mode = ?, day = NULL WHERE {later} RETURNING player_id"
    found = sql.execute(statement, (new_mode, f"{mode}/{day}", f"{mode}/:", mode))
    return [player_id for (player_id,) in found]


def add_note(sql: Connection, run_id: int, action: int, text: str) -> None:
    rows.insert(sql, "notes", run_id=run_id, action=action, text=text)


def notes(sql: Connection, run_id: int) -> dict[int, str]:
    return dict(sql.execute("SELECT action, text FROM notes WHERE run_id = ?", (run_id,)))


def analysis(sql: Connection, run_id: int) -> dict[str, Any] | None:
    data = rows.scalar(sql, "SELECT data FROM analyses WHERE run_id = ?", run_id)
    return from_json(data) if data else None


def put_analysis(sql: Connection, run_id: int, data: dict[str, Any]) -> None:
    statement = "REPLACE INTO analyses (run_id, data) SELECT id, ? FROM runs WHERE id = ?"
    sql.execute(statement, (to_json(data).decode(), run_id))
