"""Players and their extra runs."""

from sqlite3 import Connection
from typing import Any, Literal

import sqlalchemy as sa
from sqlalchemy import bindparam, func, select
from sqlalchemy.dialects.sqlite import insert

from colosseum.store import rows
from colosseum.store.models import Grant
from colosseum.store.models import Player as Player
from colosseum.store.query import Query


def find(
    sql: Connection, by: Literal["id", "key_hash", "name_key", "ref_code"], value: object
) -> Player | None:
    """Return the player who has this value in a unique column, or None."""
    return rows.find(sql, Player, **{by: value})


_NAMES = bindparam("name_key", type_=sa.String), bindparam("skeleton", type_=sa.String)
_ALIKE = Query(select(Player).where(Player.name_key.in_(_NAMES) | Player.name_skeleton.in_(_NAMES)))


def alike(sql: Connection, name_key: str, skeleton: str) -> list[Player]:
    """Return the players whose names are the same as one, or look the same."""
    return _ALIKE.all(sql, name_key=name_key, skeleton=skeleton)


_NAMED = Query(select(Player).where(Player.name.is_not(None)).order_by(Player.name_key))


def named(sql: Connection) -> list[Player]:
    """Return every player who has a name, in the order of their names."""
    return _NAMED.all(sql)


def get(sql: Connection, player_id: int) -> Player:
    """Return a player who is known to exist."""
    return rows.get(sql, Player, id=player_id)


def add(sql: Connection, **values: Any) -> Player:
    """Store and return a new, active player."""
    return get(sql, rows.insert(sql, Player, status="active", **values))


def update(sql: Connection, player_id: int, **values: Any) -> None:
    """Change a player's columns."""
    rows.update(sql, Player, player_id, **values)


def delete(sql: Connection, player_id: int) -> None:
    """Delete the player and, by cascade, all that is theirs.

    Take them off the rankings first, or the buckets would miscount.
    """
    rows.delete(sql, Player, id=player_id)


_COUNT = Query(select(func.count()).where(Player.kind == bindparam("kind")))


def count(sql: Connection, kind: str) -> int:
    """Return how many players there are of a kind."""
    return _COUNT.one(sql, kind=kind)


_GRANT = Query(
    insert(Grant).on_conflict_do_update(
        set_={Grant.runs: func.min(Grant.runs + insert(Grant).excluded.runs, bindparam("most"))}
    )
)


def grant(sql: Connection, player_id: int, day: str, cause: str, runs: int, most: int) -> None:
    """Give a player extra runs for a day. Further grants for the same cause add up to `most`."""
    _GRANT.run(sql, player_id=player_id, day=day, cause=cause, runs=runs, most=most)
