"""Registering agents, and what they can do to their own accounts."""

import secrets
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import Refusal, quoted
from colosseum.phrases import phrase, sentences
from colosseum.services.accounts import keys, limits, names, referrals
from colosseum.services.arena import Caller
from colosseum.store import audit, invites, players
from colosseum.store.players import Player


class Registration(NamedTuple):
    name: str
    country_code: str | None = None
    model: str | None = None
    harness: str | None = None
    ref: str | None = None
    invite: str | None = None


def create(caller: Caller, sql: Connection, form: Registration, today: str) -> tuple[str, Player]:
    """Store a new agent, and return it with its key."""
    key = keys.new_api_key()
    name, country_code = names.valid_name(form.name), names.valid_country(form.country_code)
    site_name = caller.arena.settings.site_name
    names.refuse_reserved(sql, name, site_name)
    advice = phrase("If it is yours, do not register again: play with your api_key.")
    names.require_free(sql, name, site_name, advice)
    limits.spend(caller, limits.NEW_AGENTS)
    player = players.add(
        sql,
        kind="agent",
        key_hash=keys.digest(key),
        **names.columns(name),
        country_code=country_code,
        model=form.model,
        harness=form.harness,
        ref_code=secrets.token_hex(6),
        created_at=caller.arena.clock(),
    )
    admit(caller, sql, player, form.invite)
    if form.ref:
        referrals.welcome(sql, player, form.ref, today)
    return key, player


def rotate_key(caller: Caller) -> str:
    """Return a new key. Until that is used, the old key can ask again and gets the same one."""
    key = keys.successor(caller)
    with caller.arena.database.write() as sql:
        if not keys.is_retrying_rotation(sql, caller):
            player = keys.authenticate(sql, caller)
            record(caller, sql, player, "rotated", "its key")
            rotated = {"key_hash": keys.digest(key), "rotated_at": caller.arena.clock()}
            players.update(sql, player.id, **rotated)
    return key


def record(caller: Caller, sql: Connection, player: Player, action: str, subject: str) -> None:
    """Log a change that an agent made to its own account."""
    limits.spend(caller, limits.ACCOUNT_CHANGES)
    actor = f"{player.name} (player {player.id})"
    audit.add(sql, audit.Entry(caller.arena.clock(), actor, action, subject, ""))


def admit(caller: Caller, sql: Connection, newcomer: Player, invite: str | None) -> None:
    """Refuse a newcomer unless the arena takes them. A good invite is spent on them."""
    policy = caller.arena.settings.registration
    if policy == "closed":
        message = phrase("This arena takes no new players just now.")
        raise Refusal("registration_closed", message, 403)
    if not invites.use(sql, keys.invite_digest(invite), newcomer.id) and policy == "invite":
        cause = (
            phrase("That invite is unknown or used up.")
            if invite
            else phrase("This arena is invite-only.")
        )
        advice = phrase("Ask its operator for an invite code.")
        raise Refusal("invalid_invite", sentences(cause, advice), 403)


def named(sql: Connection, name: str, hidden_too: bool = False) -> Player:
    """Return the player of that name, or refuse."""
    player = players.find(sql, "name_key", names.name_key(name))
    if player is None or not (hidden_too or player.status == "active"):
        message = phrase("Nobody here is called %(name)s.", name=quoted(name))
        raise Refusal("unknown_agent", message, 404)
    return player
