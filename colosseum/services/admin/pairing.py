"""Whether a secret is the one that a database was made with."""

from sqlite3 import Connection

from pydantic_core import to_json

from colosseum.games.registry import DEFAULT_MODE, rules_of
from colosseum.services.accounts import keys
from colosseum.store import secret as secrets


def belong_together(sql: Connection, secret: bytes) -> bool:
    """Go by the fingerprint. Schema 0001 had none, so there go by what the secret has made."""
    if recorded := secrets.recorded_fingerprint(sql):
        return recorded == secrets.fingerprint(secret)
    if any(_matches(sql, secret, newest=False)):
        return True
    # Such an arena may have gone on under a second secret, or have made nothing yet.
    lately = _matches(sql, secret, newest=True)
    return secrets.could_be_generated(secret) and (any(lately) or not lately)


def _matches(sql: Connection, secret: bytes, newest: bool) -> list[bool]:
    """Make a stored key and a stored map again, as schema 0001 did, and compare each."""
    return [
        keys.digest(secrets.sign(secret, "evaluation key", player_id)) == key_hash
        for player_id, key_hash in secrets.evaluation_keys(sql, newest)
    ] + [
        _layout(secret, day=key.partition("/")[2]) == layout
        for key, layout in secrets.ranked_maps(sql, DEFAULT_MODE.name, newest)
    ]


def _layout(secret: bytes, day: str) -> str:
    seed = secrets.sign(secret, f"puzzle/{DEFAULT_MODE.name}", day)
    layout, _ = rules_of(DEFAULT_MODE.game, 1).generate(DEFAULT_MODE.recipe(day) | {"seed": seed})
    return to_json(layout).decode()
