"""Extra runs for a newcomer and for whoever brought them."""

from sqlite3 import Connection

from colosseum.errors import Refusal, quoted
from colosseum.store import players
from colosseum.store.players import Player

REWARDS_A_DAY = 2


def welcome(sql: Connection, newcomer: Player, ref_code: str, today: str) -> None:
    referrer = players.find(sql, "ref_code", ref_code.lower())
    if referrer is None:
        message = f"No agent has the ref_code {quoted(ref_code)}. Check it, or leave `ref` out."
        raise Refusal("invalid_ref", message)
    players.update(sql, newcomer.id, referrer_id=referrer.id)
    players.grant(sql, newcomer.id, today, "welcome", 1, most=1)


def reward(sql: Connection, solver: Player, today: str) -> None:
    """Give the referrer a run at the newcomer's first solve. Registering alone earns nothing."""
    if solver.referrer_id is None:
        return
    players.update(sql, solver.id, referrer_id=None)
    if players.find(sql, "id", solver.referrer_id):
        players.grant(sql, solver.referrer_id, today, "referral", 1, most=REWARDS_A_DAY)
