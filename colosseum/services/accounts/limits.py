"""How much one player may do or, where there is no player, one network address."""

import ipaddress
from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import Refusal, try_later, unless_unavailable
from colosseum.phrases import phrase, sentences
from colosseum.services.accounts import keys
from colosseum.services.arena import Caller


class Limit(NamedTuple):
    what: str
    seconds: int
    per_address: int
    per_player: int | None = None  # Where it is given, a player does not count for their address.


# Sized so that a class of 200 behind one address can all join, and each open a map, at once.
NEW_AGENTS = Limit(phrase("agent registrations"), 3600, 500)
NEW_PEOPLE = Limit(phrase("new players"), 3600, 500)
WRONG_KEYS = Limit(phrase("wrong keys"), 600, 300)
MAPS = Limit(phrase("new maps and analyses"), 60, 300, 120)
SLOW_MAPS = Limit(phrase("new maps of tiers 7 and 8"), 600, 60, 40)
IMAGES = Limit(phrase("images"), 60, 600, 600)
GIFS = Limit(phrase("animations"), 60, 20, 20)
EXPORTS = Limit(phrase("downloads"), 60, 20, 20)
SUBMISSIONS = Limit(phrase("submissions"), 3600, 20, 20)
EVALUATIONS = Limit(phrase("evaluations"), 3600, 30, 30)
ACCOUNT_CHANGES = Limit(phrase("key rotations and withdrawals"), 3600, 120, 120)


def spend(caller: Caller, limit: Limit) -> None:
    """Count one use, or refuse. Inside a transaction, the count is undone along with it."""
    _count(caller, limit, 1)


@contextmanager
def spending(caller: Caller, limit: Limit) -> Iterator[None]:
    """Count one use, or refuse; and give it back if the block fails."""
    _count(caller, limit, 1)
    try:
        yield
    except Exception:
        _count(caller, limit, -1)
        raise


def _count(caller: Caller, limit: Limit, uses: int) -> None:
    arena, limiter = caller.arena, caller.arena.limiter
    if limiter is None or caller.address is None:
        return
    from limits import RateLimitItemPerSecond

    if limit.per_player and (player := caller.player or keys.find_holder(caller)):
        kind, who, most = "player", str(player.id), limit.per_player
    else:
        kind, who, most = "address", _network(caller.address), limit.per_address
    counter = RateLimitItemPerSecond(most, limit.seconds), limit.what, kind, who

    def count(sql: Connection) -> None:
        if uses > 0 and not limiter.test(*counter):
            wait = limiter.get_window_stats(*counter).reset_time - arena.clock()
            raise _refusal(limit, kind, most, wait)
        limiter.hit(*counter, cost=uses)

    with unless_unavailable():
        arena.group_commit.run(count)


def _refusal(limit: Limit, kind: str, most: int, wait: float) -> Refusal:
    figures = {"most": most, "what": limit.what, "seconds": limit.seconds}
    if kind == "player":
        rule = phrase("One player gets %(most)s %(what)s in %(seconds)s s.", **figures)
    else:
        rule = phrase("One address gets %(most)s %(what)s in %(seconds)s s.", **figures)
    advice = phrase("Try again in %(seconds)s s.", seconds=round(wait))
    return try_later("rate_limited", sentences(rule, advice), 429, wait)


def _network(address: str) -> str:
    """Return what the address counts as: one IPv6 subscriber holds a whole /64."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return address[:64]
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))
    return address
