"""Deleting what practice leaves behind. No statement here can reach a ranked or evaluation run."""

from sqlite3 import Connection

_PRACTICE = "SELECT id FROM runs WHERE day IS NULL AND mode = 'practice'"
_BATCH = 5000  # Keeps the write lock brief. The next round takes the rest.


def practice_runs(sql: Connection, opened_before: float, keep: int) -> None:
    sql.execute(
        f"DELETE FROM runs WHERE id IN ({_PRACTICE} AND opened_at < ? LIMIT {_BATCH})",
        (opened_before,),
    )
    surplus = f"{_PRACTICE} ORDER BY opened_at DESC LIMIT {_BATCH} OFFSET ?"
    sql.execute(f"DELETE FROM runs WHERE id IN ({surplus})", (keep,))


def practice_runs_of(sql: Connection, player_id: int, keep: int) -> None:
    own = f"{_PRACTICE} AND player_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    sql.execute(f"DELETE FROM runs WHERE id IN ({own})", (player_id, keep))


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
