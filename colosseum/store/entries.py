"""Entries: the evaluations that players take on a server."""

from sqlite3 import Connection
from typing import Any

from sqlalchemy import bindparam, func, select

from colosseum.store import rows
from colosseum.store.models import Entry as Entry
from colosseum.store.models import Episode, Evaluation, Player
from colosseum.store.query import Query


def get(sql: Connection, evaluation_id: int) -> Entry | None:
    """Return the entry of an evaluation, or None if it is not a hosted one."""
    return rows.find(sql, Entry, id=evaluation_id)


def add(sql: Connection, **values: Any) -> Entry:
    """Store and return an open entry."""
    return rows.get(sql, Entry, id=rows.insert(sql, Entry, **values))


def update(sql: Connection, entry: Entry, **values: Any) -> Entry:
    """Change an entry's columns, and return the changed entry."""
    rows.update(sql, Entry, entry.id, **values)
    return entry._replace(**values)


_OF_OWNER = Query(
    select(Entry, Evaluation)
    .join(Evaluation)
    .where(Entry.owner_id == bindparam("owner_id"))
    .order_by(Entry.id)
)


def of_owner(sql: Connection, owner_id: int) -> list[tuple[Entry, Evaluation]]:
    """Return all that a player has taken, oldest first."""
    return _OF_OWNER.all(sql, owner_id=owner_id)


def of_suites(sql: Connection, owner_id: int) -> list[tuple[Entry, Evaluation]]:
    """Return all that a player has taken outside events, oldest first."""
    return [pair for pair in of_owner(sql, owner_id) if pair[0].event_id is None]


_OF_RUN = Query(
    select(Episode.position, Evaluation.id, Entry)
    .select_from(Evaluation)
    .join(Episode)
    .outerjoin(Entry)
    .where(Evaluation.player_id == bindparam("player_id"), Episode.run_id == bindparam("run_id"))
)


def of_run(sql: Connection, player_id: int, run_id: int) -> tuple[int, int, Entry | None] | None:
    """Return an evaluation run's position and evaluation id, and the entry if it is hosted."""
    return _OF_RUN.first(sql, player_id=player_id, run_id=run_id)


_DUE = Query(select(Entry).where(Entry.finished_at.is_(None), Entry.expires_at <= bindparam("now")))


def due(sql: Connection, now: float) -> list[Entry]:
    """Return the open entries whose time is up."""
    return _DUE.all(sql, now=now)


_LATEST = (
    select(func.max(Entry.id))
    .where(Entry.game == bindparam("game"), Entry.suite == bindparam("suite"))
    .where(Entry.finished_at.is_not(None), Entry.event_id.is_(None))
    .group_by(Entry.owner_id)
    .correlate(None)
)
_BOARD = Query(
    select(Entry, Player, Evaluation.name)
    .select_from(Entry)
    .join(Player, Player.id == Entry.owner_id)
    .join(Evaluation, Evaluation.id == Entry.id)
    .where(Entry.id.in_(_LATEST), Player.status == "active")
    .order_by(Entry.score.desc(), Entry.id)
)


def board(sql: Connection, game: str, suite: str) -> list[tuple[Entry, Player, str]]:
    """Return each shown player's latest finished entry with its label, the best first."""
    return _BOARD.all(sql, game=game, suite=suite)
