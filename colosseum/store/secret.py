"""The arena's secret, and the marks that it leaves in the database."""

import hashlib
import re
import secrets
from sqlite3 import Connection

from sqlalchemy import String, bindparam, select, type_coerce

from colosseum.store import facts
from colosseum.store.models import Player, Puzzle
from colosseum.store.query import Query

_FINGERPRINT = "secret_fingerprint"


def new() -> bytes:
    """Return a new random secret."""
    return secrets.token_hex(32).encode()


def could_be_generated(secret: bytes) -> bool:
    """Return whether the secret has the form that `new` gives."""
    return bool(re.fullmatch(rb"[0-9a-f]{64}", secret))


def sign(secret: bytes, purpose: str, subject: object) -> str:
    """Return a value that only the secret's holder can work out."""
    message = f"{purpose}/{subject}".encode()
    return hashlib.blake2b(message, key=secret[:64], digest_size=16).hexdigest()


def fingerprint(secret: bytes) -> str:
    """Return a value that identifies the secret without giving it away."""
    return sign(secret, "fingerprint", "secret")


def recorded_fingerprint(sql: Connection) -> str | None:
    """Return the fingerprint of the database's secret, or None if it has none."""
    return facts.read(sql).get(_FINGERPRINT)


def record_fingerprint(sql: Connection, secret: bytes) -> None:
    """Store the secret's fingerprint, unless one is stored already."""
    if recorded_fingerprint(sql) is None:
        facts.put(sql, _FINGERPRINT, fingerprint(secret))


def evaluation_keys(sql: Connection, newest: bool) -> list[tuple[int, bytes]]:
    """Return the id and key hash of the oldest or newest evaluation's player, if there is one."""
    order = Player.id.desc() if newest else Player.id
    keys = select(Player.id, Player.key_hash).where(Player.kind == "eval")
    return Query(keys.order_by(order).limit(1)).all(sql)


def ranked_maps(sql: Connection, mode: str, newest: bool) -> list[tuple[str, str]]:
    """Return the key and the layout's JSON text of a mode's oldest or newest puzzle, if any."""
    order = Puzzle.id.desc() if newest else Puzzle.id
    maps = select(Puzzle.key, type_coerce(Puzzle.layout, String))
    of_mode = Puzzle.key.bool_op("GLOB")(bindparam("pattern"))
    return Query(maps.where(of_mode).order_by(order).limit(1)).all(sql, pattern=f"{mode}/*")
