"""People in the browser. Their key is a recovery code, kept in a cookie."""

import base64
from dataclasses import replace

from colosseum.errors import Refusal
from colosseum.phrases import phrase
from colosseum.services.accounts import agents, keys, limits, names
from colosseum.services.arena import Arena, Caller
from colosseum.services.ranking import standings
from colosseum.store import players
from colosseum.store.players import Player

VISITOR = Player(0, "human", None, None, None, None, None, None, "active", None, 0.0, None)


def visitor(caller: Caller) -> Player:
    with caller.arena.database.read() as sql:
        return keys.holder(sql, caller) or VISITOR


def join(caller: Caller, invite: str | None = None, code: str | None = None) -> str:
    """Store a new, nameless player, and return their recovery code: `code`, or a random one."""
    code = code or keys.new_recovery_code()
    with caller.arena.database.write() as sql:
        limits.spend(caller, limits.NEW_PEOPLE)
        player = players.add(
            sql, kind="human", key_hash=keys.digest(code), created_at=caller.arena.clock()
        )
        agents.admit(caller, sql, player, invite)
    return code


def newcomers_code(arena: Arena, secret: str) -> str:
    """Return the recovery code for a browser's secret. It is derived, so a repeat gets the same."""
    signed = bytes.fromhex(arena.sign("browser's person", secret))
    return keys.tidy_code(base64.b32encode(signed).decode()[:20])


def recover(caller: Caller, typed: str) -> str:
    """Return the recovery code as it was issued, from however it was typed."""
    code = keys.tidy_code(typed)
    if visitor(replace(caller, key=code)) is VISITOR:
        limits.spend(caller, limits.WRONG_KEYS)
        message = phrase("No player has that recovery code. Check it for a typo.")
        raise Refusal("invalid_code", message)
    return code


def choose_name(caller: Caller, written: str, country: str | None) -> None:
    """Give the person their name. Asking again for the same one changes nothing."""
    name, country_code = names.valid_name(written), names.valid_country(country)
    site_name = caller.arena.settings.site_name
    with caller.arena.database.write() as sql:
        player = keys.authenticate(sql, caller)
        if player.name == name:
            return
        if player.name:
            message = phrase("You have a name. Only the operator can change it.")
            raise Refusal("already_named", message)
        names.refuse_reserved(sql, name, site_name)
        advice = phrase("If it is yours, enter your recovery code.")
        names.require_free(sql, name, site_name, advice)
        players.update(sql, player.id, country_code=country_code, **names.columns(name))
        standings.update_all(sql, players.get(sql, player.id))
