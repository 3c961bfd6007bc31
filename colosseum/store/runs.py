"""Runs and their cached analyses."""

from collections.abc import Iterator, Sequence
from functools import cache
from sqlite3 import Connection
from typing import Any

import sqlalchemy as sa
from sqlalchemy import bindparam, func, select

from colosseum.store import rows
from colosseum.store.base import Json
from colosseum.store.models import Analysis, Grant, Puzzle
from colosseum.store.models import Run as Run
from colosseum.store.query import Query, unindexed

_OF_PLAYER = Run.player_id == bindparam("player_id")
_IN_MODE = Run.mode == bindparam("mode")
_ON_PUZZLE = Run.puzzle_id == bindparam("puzzle_id")
_OWN = select(Run).where(_OF_PLAYER, _IN_MODE)
_NEWEST_FIRST = _OWN.order_by(Run.day.desc(), Run.id.desc())


def get(sql: Connection, run_id: int | None) -> Run | None:
    """Return the run with this id, or None."""
    return rows.find(sql, Run, id=run_id)


def add(sql: Connection, **values: Any) -> Run:
    """Store and return a run with no actions yet."""
    return rows.get(sql, Run, id=rows.insert(sql, Run, actions="", **values))


def update(sql: Connection, run: Run, **values: Any) -> Run:
    """Change a run's columns, and return the changed run."""
    rows.update(sql, Run, run.id, **values)
    return run._replace(**values)


_OF_DAYS = Query(
    _OWN.where(Run.day.between(bindparam("first"), bindparam("last"))).order_by(Run.day, Run.id)
)


def of_days(sql: Connection, player_id: int, mode: str, first: str, last: str) -> list[Run]:
    """Return a player's runs from the first day to the last, oldest first."""
    return _OF_DAYS.all(sql, player_id=player_id, mode=mode, first=first, last=last)


_OF_PUZZLE = Query(select(Run).where(_ON_PUZZLE))


def of_puzzle(sql: Connection, puzzle_id: int) -> Iterator[Run]:
    """Return every run of a puzzle, one at a time."""
    return _OF_PUZZLE.each(sql, puzzle_id=puzzle_id)


_LATEST = Query(_NEWEST_FIRST.limit(1))


def latest(sql: Connection, player_id: int, mode: str) -> Run | None:
    """Return a player's newest run in a mode, or None."""
    return _LATEST.first(sql, player_id=player_id, mode=mode)


_OPEN_ON = Query(
    select(Run).where(
        _ON_PUZZLE,
        _OF_PLAYER,
        unindexed(Run.mode) == bindparam("mode"),  # Use the puzzle's index, not the player's.
        Run.view == bindparam("view"),
        Run.status == "playing",
    )
)


def open_on(sql: Connection, puzzle_id: int, player_id: int, mode: str, view: str) -> Run | None:
    """Return a player's unfinished run of a puzzle in this mode and view, or None."""
    return _OPEN_ON.first(sql, puzzle_id=puzzle_id, player_id=player_id, mode=mode, view=view)


_HISTORY = Query(
    _NEWEST_FIRST.where(Run.started_at.is_not(None))
    .limit(bindparam("limit"))
    .offset(bindparam("offset"))
)


def history(sql: Connection, player_id: int, mode: str, limit: int, offset: int) -> list[Run]:
    """Return a page of a player's started runs, newest first."""
    return _HISTORY.all(sql, player_id=player_id, mode=mode, limit=limit, offset=offset)


_OPENED = select(func.count()).where(_OF_PLAYER, _IN_MODE, Run.day == bindparam("day"))
_GRANTED = select(func.coalesce(func.sum(Grant.runs), 0)).where(
    Grant.player_id == bindparam("player_id"), Grant.day == bindparam("day")
)
_OPENED_AND_GRANTED: Query[tuple[int, int]] = Query(
    select(_OPENED.scalar_subquery(), _GRANTED.scalar_subquery())
)


def opened_and_granted(sql: Connection, player_id: int, mode: str, day: str) -> tuple[int, int]:
    """Return how many runs a player has opened on a day, and how many extra they were given."""
    return _OPENED_AND_GRANTED.one(sql, player_id=player_id, mode=mode, day=day)


@cache
def _last_move_query(*modes: str) -> Query[float | None]:
    """Return the query of `last_move`. SQLite has no list parameter, so the modes are constants."""
    return Query(
        select(func.max(Run.moved_at)).where(
            _OF_PLAYER,
            Run.mode.in_(modes),
            Run.day >= bindparam("since_day"),
            Run.moved_at <= bindparam("now"),
        )
    )


def last_move(
    sql: Connection, player_id: int, modes: Sequence[str], since_day: str, now: float
) -> float:
    """Return when the player last moved, or 0. A time after `now` is from a wrong clock."""
    query = _last_move_query(*modes)
    return query.one(sql, player_id=player_id, since_day=since_day, now=now) or 0.0


# Between two puzzle keys, such as `daily/2027-01-04`.
ON_DAYS = Run.puzzle_id.in_(
    select(Puzzle.id).where(Puzzle.key > bindparam("after"), Puzzle.key <= bindparam("last"))
)
_UNRANK = Query(
    sa.update(Run)
    .where(ON_DAYS, unindexed(Run.mode) == bindparam("old_mode"))
    .values(mode=bindparam("new_mode"), day=None)
    .returning(Run.player_id)
)


def unrank_after(sql: Connection, mode: str, day: str, new_mode: str) -> list[int]:
    """Give the runs of a mode's later days `new_mode`, and return their players."""
    keys = {"after": f"{mode}/{day}", "last": f"{mode}/:"}  # A colon sorts after every date.
    return _UNRANK.all(sql, **keys, old_mode=mode, new_mode=new_mode)


def analysis(sql: Connection, run_id: int) -> Json | None:
    """Return a run's cached analysis, or None."""
    found = rows.find(sql, Analysis, run_id=run_id)
    return found.data if found else None


def put_analysis(sql: Connection, run_id: int, data: Json) -> None:
    """Cache a run's analysis, unless the run has been deleted meanwhile."""
    if get(sql, run_id):
        rows.replace(sql, Analysis, run_id=run_id, data=data)
