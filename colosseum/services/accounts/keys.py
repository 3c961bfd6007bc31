"""Keys: making them, and finding whose one is. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from colosseum.errors import Refusal, unless_unavailable
from colosseum.games.spec import EVALUATION
from colosseum.phrases import phrase, sentences
from colosseum.services.arena import Arena, Caller, LentKey
from colosseum.store import players
from colosseum.store.players import Player
from colosseum.store.runs import Run

KEY_PREFIX = "col_"
RETRY_SECONDS = 900  # For repeating a rotation whose reply was lost.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011")


def new_api_key() -> str:
    return KEY_PREFIX + secrets.token_hex(16)


def new_recovery_code() -> str:
    """Return a person's key: 100 bits that can be read aloud and typed."""
    return tidy_code("".join(secrets.choice(_ALPHABET) for _ in range(20)))


def tidy_code(typed: str) -> str:
    code = "".join(filter(str.isalnum, typed.upper())).translate(_LOOKALIKES)
    return "-".join(code[start : start + 5] for start in range(0, len(code), 5))


def replace(sql: Connection, player: Player) -> str:
    key = new_api_key() if player.kind == "agent" else new_recovery_code()
    players.update(sql, player.id, key_hash=digest(key), rotated_at=None)
    return key


def successor(caller: Caller) -> str:
    """Return the key that follows the caller's. It is derived, so that a retry can be told it."""
    return KEY_PREFIX + caller.arena.sign("next key", caller.key)


def is_retrying_rotation(sql: Connection, caller: Caller) -> bool:
    player = players.find(sql, "key_hash", digest(successor(caller)))
    if player is None or player.rotated_at is None or player.status == "banned":
        return False
    return abs(caller.arena.clock() - player.rotated_at) <= RETRY_SECONDS


def confirm_rotation(caller: Caller) -> None:
    """End the old key for good, if this request was the first with the new one."""
    if caller.player and caller.player.rotated_at is not None:
        with unless_unavailable(), caller.arena.database.write() as sql:
            if player := holder(sql, caller):
                players.update(sql, player.id, rotated_at=None)


def invite_digest(typed: str | None) -> bytes:
    return digest("".join((typed or "").lower().split()))


def digest(key: str) -> bytes:
    """Hash a key. Keys are long and random, so a fast unsalted hash is enough."""
    return hashlib.sha256(key.encode()).digest()


def matches(offered: str | None, expected: str) -> bool:
    """Say whether a token is the expected one, in a time that gives nothing of it away."""
    return secrets.compare_digest((offered or "").encode(), expected.encode())


def holder(sql: Connection, caller: Caller, or_evaluation: bool = False) -> Player | None:
    """Return whose key the caller has. An evaluation's key counts only where that is asked for."""
    if lent := caller.arena.lent_keys.get(caller.key or ""):
        lent.used, caller.only_run = True, lent.run_id
        player: Player | None = players.get(sql, lent.player_id)._replace(run_id=lent.run_id)
    else:
        player = players.find(sql, "key_hash", digest(caller.key)) if caller.key else None
    # People are not throttled, so a person's cookie must not work as an agent's key.
    fits = player and (player.kind == caller.kind or (or_evaluation and player.kind == EVALUATION))
    caller.player = player if fits else None
    return caller.player


def find_holder(caller: Caller) -> Player | None:
    with caller.arena.database.read() as sql:
        return holder(sql, caller)


def authenticate(sql: Connection, caller: Caller, or_evaluation: bool = False) -> Player:
    """Return whose key the caller has, or refuse."""
    player = holder(sql, caller, or_evaluation=True)
    if player is None:
        raise Refusal("invalid_api_key", _why_unknown(caller), 401)
    if player.status == "banned":
        message = phrase("This player has been banned. Ask the arena's operator.")
        raise Refusal("banned", message, 403)
    if player.kind != caller.kind and not or_evaluation:
        raise only_its_maps()
    return player


def _why_unknown(caller: Caller) -> str:
    """Say why there is no player, and offer a new one only where the arena takes any."""
    if caller.kind == "human":
        cause = phrase("This browser has no player.")
        usual = phrase("Play to get one, or enter your recovery code at /me.")
        if_closed = phrase("Enter your recovery code at /me.")
    else:
        cause = (
            phrase("That api_key is not known here.")
            if caller.key
            else phrase("No api_key was sent.")
        )
        usual = phrase("Send the key that registration returned, or register to get one.")
        if_closed = phrase("Send the key that registration returned.")
    if caller.arena.settings.registration == "closed":
        return sentences(cause, if_closed, phrase("This arena takes no new players just now."))
    return sentences(cause, usual)


def only_its_maps() -> Refusal:
    cause = phrase("An eval_key plays its evaluation's maps and nothing else.")
    advice = phrase("Read the state with no other argument.")
    return Refusal("eval_key_only", sentences(cause, advice), 403)


def identify(caller: Caller, or_evaluation: bool = False) -> Player:
    with caller.arena.database.read() as sql:
        return authenticate(sql, caller, or_evaluation)


@contextmanager
def lend(arena: Arena, run: Run) -> Iterator[tuple[str, LentKey]]:
    """Make a key that opens one run of an evaluation, in this process and for this block."""
    key = new_api_key()
    arena.lent_keys[key] = lent = LentKey(run.player_id, run.id)
    try:
        yield key, lent
    finally:
        del arena.lent_keys[key]
