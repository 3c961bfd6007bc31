"""Deleting what practice leaves behind. No statement here can reach a ranked or evaluation run."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    Subquery,
    bindparam,
    delete,
    exists,
    func,
    literal,
    select,
)

from colosseum.store.models import Analysis, Episode, PackLevel, Proof, Puzzle, Run
from colosseum.store.query import Query

_BATCH = 5000  # Keeps the write lock brief. The next round takes the rest.
_IS_PRACTICE = Run.day.is_(None) & (Run.mode == "practice")
_ANALYSIS_BYTES = select(func.length(Analysis.data)).where(Analysis.run_id == Run.id)
_BYTES = (
    func.length(Run.actions)
    + func.length(Run.state)
    + Run.note_bytes
    + func.coalesce(_ANALYSIS_BYTES.scalar_subquery(), 0)
    + 1000  # Stands for the row's other columns, its index entries and its map.
)


def _running_totals(*order: ColumnElement[Any]) -> Select[int, float, int, int]:
    """Select each practice run, with the number and bytes of the runs up to it in this order."""
    return select(
        Run.id,
        Run.opened_at,
        func.count().over(order_by=order).label("number"),
        func.sum(_BYTES).over(order_by=order).label("bytes"),
    ).where(_IS_PRACTICE)


def _too_many(totals: Subquery) -> ColumnElement[bool]:
    """Return the condition that a run's totals are past either limit."""
    return (totals.c.number > bindparam("most_runs")) | (totals.c.bytes > bindparam("most_bytes"))


_ALL = _running_totals(Run.id.desc()).subquery()
_SURPLUS = Query(
    select(_ALL.c.id).where(_too_many(_ALL) | (_ALL.c.opened_at < bindparam("opened_before")))
)


def surplus(sql: Connection, opened_before: float, most_runs: int, most_bytes: int) -> list[int]:
    """Return the practice runs that are too old, or beyond the newest that fit."""
    limits = {"most_runs": most_runs, "most_bytes": most_bytes}
    return _SURPLUS.all(sql, opened_before=opened_before, **limits)


_OWN = (
    _running_totals((Run.id == bindparam("keep")).desc(), Run.id.desc())
    .where(Run.player_id == bindparam("player_id"))
    .subquery()
)
_OWN_SURPLUS = Query(select(_OWN.c.id).where(_OWN.c.id != bindparam("keep"), _too_many(_OWN)))


def surplus_of_player(sql: Connection, keep: Run, most_runs: int, most_bytes: int) -> list[int]:
    """Return the player's practice runs beyond the newest that fit, counting `keep` as newest."""
    limits = {"most_runs": most_runs, "most_bytes": most_bytes}
    return _OWN_SURPLUS.all(sql, player_id=keep.player_id, keep=keep.id, **limits)


_DELETE_RUN = Query(delete(Run).where(_IS_PRACTICE, Run.id == bindparam("id")))


def delete_runs(sql: Connection, run_ids: list[int]) -> None:
    """Delete those of the runs that are practice."""
    for run_id in run_ids:
        _DELETE_RUN.run(sql, id=run_id)


_UNUSED = (
    select(Puzzle.id)
    .where(
        Puzzle.key.bool_op("GLOB")("practice/*"),
        ~exists(literal(1)).where(Run.puzzle_id == Puzzle.id),
        ~exists(literal(1)).where(PackLevel.puzzle_id == Puzzle.id),
        ~exists(literal(1)).where(Episode.puzzle_id == Puzzle.id),
    )
    .order_by(Puzzle.id.desc())
    .limit(_BATCH)
    .offset(bindparam("keep"))
)
_DELETE_UNUSED = Query(delete(Puzzle).where(Puzzle.id.in_(_UNUSED)))


def unused_puzzles(sql: Connection, keep: int) -> None:
    """Delete a batch of the practice puzzles that nothing refers to, but the newest `keep`."""
    _DELETE_UNUSED.run(sql, keep=keep)


_PROOFS = select(
    Proof.id, func.sum(func.length(Proof.data)).over(order_by=Proof.id.desc()).label("bytes")
).subquery()
_SURPLUS_PROOFS = Query(select(_PROOFS.c.id).where(_PROOFS.c.bytes > bindparam("keep_bytes")))
_DELETE_PROOF = Query(delete(Proof).where(Proof.id == bindparam("proof_id")))


def surplus_proofs(sql: Connection, keep_bytes: int) -> list[int]:
    """Return the ids of the proofs beyond the newest that fit in `keep_bytes`."""
    return _SURPLUS_PROOFS.all(sql, keep_bytes=keep_bytes)


def delete_proofs(sql: Connection, ids: Sequence[int]) -> None:
    for proof_id in ids:
        _DELETE_PROOF.run(sql, proof_id=proof_id)
