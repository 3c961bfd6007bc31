"""The shortest known solves of unproven puzzles."""

from collections.abc import Sequence
from sqlite3 import Connection

from sqlalchemy import bindparam, select

from colosseum.store import rows
from colosseum.store.models import BestSolve
from colosseum.store.query import Query

_STEPS = Query(select(BestSolve.steps).where(BestSolve.puzzle_id == bindparam("puzzle_id")))


def steps(sql: Connection, puzzle_id: int) -> int | None:
    """Return the length of a puzzle's best solve, or None."""
    return _STEPS.first(sql, puzzle_id=puzzle_id)


def find(sql: Connection, puzzle_id: int) -> BestSolve | None:
    """Return a puzzle's best solve, or None."""
    return rows.find(sql, BestSolve, puzzle_id=puzzle_id)


def offer(sql: Connection, puzzle_id: int, actions: Sequence[str]) -> None:
    """Keep the actions, if there are any and no known solve is as short."""
    if actions and len(actions) < (steps(sql, puzzle_id) or len(actions) + 1):
        columns = {"steps": len(actions), "actions": ",".join(actions)}
        rows.replace(sql, BestSolve, puzzle_id=puzzle_id, **columns)
