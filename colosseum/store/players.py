"""Players, their extra runs and invites."""

from sqlite3 import Connection
from typing import Any, Literal

import sqlalchemy as sa
from sqlalchemy import bindparam, func, select
from sqlalchemy.dialects.sqlite import insert

from colosseum.store import rows
from colosseum.store.models import Grant, Invite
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


def add_invite(sql: Connection, code_hash: bytes, uses: int) -> None:
    """Store an invite that can be used so many times."""
    rows.insert(sql, Invite, code_hash=code_hash, uses_left=uses)


_USE_INVITE = Query(
    sa.update(Invite)
    .where(Invite.code_hash == bindparam("code_hash"), Invite.uses_left > 0)
    .values(uses_left=Invite.uses_left - 1)
)


def use_invite(sql: Connection, code_hash: bytes) -> bool:
    """Spend one use of an invite, and return whether it had one left."""
    return _USE_INVITE.run(sql, code_hash=code_hash).rowcount > 0
