"""Invites, and who has used each."""

from sqlite3 import Connection
from typing import Any

import sqlalchemy as sa
from sqlalchemy import bindparam, select

from colosseum.store import rows
from colosseum.store.models import Admission, Event, Player
from colosseum.store.models import Invite as Invite
from colosseum.store.query import Query

_WITH_CODE = Invite.code_hash == bindparam("code")
_USE = Query(
    sa.update(Invite)
    .where(_WITH_CODE, Invite.uses_left > 0, ~Invite.revoked)
    .values(uses_left=Invite.uses_left - 1)
)
_REVOKE = Query(sa.update(Invite).where(_WITH_CODE).values(revoked=True))
_HELD = Query(
    select(Invite)
    .join(Admission)
    .where(Admission.player_id == bindparam("player_id"), ~Invite.revoked)
)
_EVERY = Query(
    select(Invite, Event.name, sa.func.group_concat(Player.name, ", "))
    .select_from(Invite)
    .outerjoin(Event)
    .outerjoin(Admission)
    .outerjoin(Player)
    .group_by(Invite.code_hash)
    .order_by(Invite.label)
)


def add(sql: Connection, code_hash: bytes, uses: int, **values: Any) -> None:
    """Store an invite that can be used so many times."""
    rows.insert(sql, Invite, code_hash=code_hash, uses_left=uses, **values)


def use(sql: Connection, code_hash: bytes, player_id: int) -> bool:
    """Spend one use of an invite on a player, and return whether it had one left."""
    if used := _USE.run(sql, code=code_hash).rowcount > 0:
        rows.replace(sql, Admission, player_id=player_id, code_hash=code_hash)
    return used


def revoke(sql: Connection, code_hash: bytes) -> None:
    """Make an invite open nothing more, even for those who have used it."""
    _REVOKE.run(sql, code=code_hash)


def held_by(sql: Connection, player_id: int) -> list[Invite]:
    """Return the invites that a player has used, unless they were revoked."""
    return _HELD.all(sql, player_id=player_id)


def every(sql: Connection) -> list[tuple[Invite, str | None, str | None]]:
    """Return each invite with its event's name and the names of those who have used it."""
    return list(_EVERY.each(sql))
