"""Deleting what practice leaves behind. No statement here can reach a ranked or evaluation run."""

from sqlite3 import Connection

from colosseum.store.runs import Run

_PRACTICE = "FROM runs WHERE day IS NULL AND mode = 'practice'"
_BATCH = 5000  # Keeps the write lock brief. The next round takes the rest.
# The constant stands for the row's other columns, its index entries and its map.
_BYTES = (
    "1000 + length(actions) + length(state) + note_bytes"
    " + coalesce((SELECT length(data) FROM analyses WHERE run_id = runs.id), 0)"
)


def _running_totals(condition: str, order: str) -> str:
    totals = f"count(*) OVER newer AS number, sum({_BYTES}) OVER newer AS bytes"
    window = f"WINDOW newer AS (ORDER BY {order})"
    return f"SELECT id FROM (SELECT id, opened_at, {totals} {_PRACTICE} {condition} {window})"


def surplus(sql: Connection, opened_before: float, most_runs: int, most_bytes: int) -> list[int]:
    """Return the practice runs that are too old, or beyond the newest that fit."""
    statement = f"{_running_totals('', 'id DESC')} WHERE number > ? OR bytes > ? OR opened_at < ?"
    return [n for (n,) in sql.execute(statement, (most_runs, most_bytes, opened_before))]


def surplus_of_player(sql: Connection, keep: Run, most_runs: int, most_bytes: int) -> list[int]:
    """Return the player's practice runs beyond the newest that fit, counting `keep` as newest."""
    totals = _running_totals("AND player_id = ?1", "id = ?2 DESC, id DESC")
    statement = f"{totals} WHERE id != ?2 AND (number > ?3 OR bytes > ?4)"
    return [n for (n,) in sql.execute(statement, (keep.player_id, keep.id, most_runs, most_bytes))]


def delete_runs(sql: Connection, run_ids: list[int]) -> None:
    sql.executemany(f"DELETE {_PRACTICE} AND id = ?", zip(run_ids))


def unused_puzzles(sql: Connection, keep: int) -> None:
    sql.execute(
        "DELETE FROM puzzles WHERE id IN (SELECT id FROM puzzles p WHERE key GLOB 'practice/*'"
        " AND NOT EXISTS (SELECT 1 FROM runs WHERE puzzle_id = p.id)"
        " AND NOT EXISTS (SELECT 1 FROM pack_levels WHERE puzzle_id = p.id)"
        " AND NOT EXISTS (SELECT 1 FROM episodes WHERE puzzle_id = p.id)"
        f" ORDER BY id DESC LIMIT {_BATCH} OFFSET ?)",
        (keep,),
    )


def proofs(sql: Connection, keep_bytes: int) -> None:
    sql.execute(
        "DELETE FROM proofs WHERE id IN (SELECT id FROM"
        " (SELECT id, sum(length(data)) OVER (ORDER BY id DESC) AS newer FROM proofs)"
        " WHERE newer > ?)",
        (keep_bytes,),
    )
