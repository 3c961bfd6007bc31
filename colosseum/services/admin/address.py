"""Where the arena is served, for the links that commands print."""

from colosseum.errors import unless_unavailable
from colosseum.services.arena import Arena
from colosseum.store import facts


def record(arena: Arena, url: str) -> None:
    with unless_unavailable(), arena.database.write() as sql:
        facts.put(sql, "address", url)


def of(arena: Arena) -> str:
    """Return the public address if one is set, or else where the server last listened."""
    with arena.database.read() as sql:
        return arena.settings.public_url or facts.read(sql).get("address", "http://127.0.0.1:8000")
