"""The arena's secret, and the marks that it leaves in the database."""

import hashlib
import re
import secrets
from sqlite3 import Connection

from colosseum.store import facts

_FINGERPRINT = "secret_fingerprint"


def new() -> bytes:
    return secrets.token_hex(32).encode()


def could_be_generated(secret: bytes) -> bool:
    return bool(re.fullmatch(rb"[0-9a-f]{64}", secret))


def sign(secret: bytes, purpose: str, subject: object) -> str:
    """Return a value that only the secret's holder can work out."""
    message = f"{purpose}/{subject}".encode()
    return hashlib.blake2b(message, key=secret[:64], digest_size=16).hexdigest()


def fingerprint(secret: bytes) -> str:
    return sign(secret, "fingerprint", "secret")


def recorded_fingerprint(sql: Connection) -> str | None:
    return facts.read(sql).get(_FINGERPRINT)


def record_fingerprint(sql: Connection, secret: bytes) -> None:
    if recorded_fingerprint(sql) is None:
        facts.put(sql, _FINGERPRINT, fingerprint(secret))


def evaluation_keys(sql: Connection, newest: bool) -> list[tuple[int, bytes]]:
    """Return the id and key hash of the oldest or newest evaluation's player, if there is one."""
    statement = "SELECT id, key_hash FROM players WHERE kind = 'eval' ORDER BY id"
    return sql.execute(f"{statement} {'DESC' if newest else 'ASC'} LIMIT 1").fetchall()


def artillery_maps(sql: Connection, newest: bool) -> list[tuple[str, str]]:
    """Return the key and layout of the oldest or newest ranked artillery puzzle, if any."""
    statement = "SELECT key, layout FROM puzzles WHERE key GLOB 'artillery/*' ORDER BY id"
    return sql.execute(f"{statement} {'DESC' if newest else 'ASC'} LIMIT 1").fetchall()
