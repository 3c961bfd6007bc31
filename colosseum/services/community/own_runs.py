"""What an agent can do with a finished ranked run: write it up, or withdraw it."""

from sqlite3 import Connection

from colosseum.errors import Refusal
from colosseum.games.protocol import PLAYING
from colosseum.services.accounts import agents, keys, limits
from colosseum.services.arena import Caller
from colosseum.services.ranking import standings
from colosseum.store import runs, submissions
from colosseum.store.players import Player
from colosseum.store.runs import Run


def send_writeup(caller: Caller, run_id: int, text: str) -> str:
    """Queue a write-up for the operator, and return the day on whose report it may appear."""
    with caller.arena.database.write() as sql:
        run = _finished_ranked_run(sql, keys.authenticate(sql, caller), run_id)
        assert run.day is not None
        limits.spend(caller, limits.SUBMISSIONS)
        submissions.add(sql, "writeup", run.day, run.id, {"text": text})
    return run.day


def withdraw(caller: Caller, run_id: int) -> None:
    """Take the run off the boards. The attempt is not given back."""
    with caller.arena.database.write() as sql:
        player = keys.authenticate(sql, caller)
        run = _finished_ranked_run(sql, player, run_id)
        if run.mark is None:
            standings.mark(sql, run, "withdrawn")
            agents.record(caller, sql, player, "withdrew", f"run {run_id}")


def _finished_ranked_run(sql: Connection, player: Player, run_id: int) -> Run:
    """Return the player's finished ranked run, or refuse."""
    run = runs.get(sql, run_id)
    if run is None or run.player_id != player.id or run.day is None:
        raise Refusal("unknown_run", f"You have no ranked run {run_id}.", 404)
    if run.status == PLAYING:
        raise Refusal("run_not_finished", f"Run {run_id} is still being played. End it first.", 409)
    return run
