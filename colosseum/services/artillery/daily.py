"""The ranked artillery run: one a day, with every shot kept."""

from colosseum.clock import day_at
from colosseum.errors import Refusal
from colosseum.games.artillery.game import ARTILLERY
from colosseum.games.artillery.rules import Aim
from colosseum.games.artillery.spec import RANKED
from colosseum.services import days
from colosseum.services.accounts import keys
from colosseum.services.arena import Caller
from colosseum.services.play import actions, attempts, plays
from colosseum.services.play.actions import ActionResult
from colosseum.services.play.plays import Play
from colosseum.store import runs as stored


def state(caller: Caller, run_id: int | None) -> Play:
    """Return that run of the caller's, or else today's."""
    if run_id:
        return plays.get_own(caller, ARTILLERY.name, run_id)
    return attempts.current_or_new(caller, RANKED)


def fire(
    caller: Caller, aim: Aim, run_id: int | None, note: str | None, expect_shots: int | None
) -> ActionResult:
    run_id = run_id or _last_seen_run(caller)
    return actions.act(
        caller, actions.ActionRequest(ARTILLERY.name, [str(aim)], run_id, note, expect_shots)
    )


def _last_seen_run(caller: Caller) -> int:
    """Return the newest run that the caller has seen: across midnight, a new one wastes a shell."""
    calendar = days.calendar(caller.arena)
    with caller.arena.database.read() as sql:
        player = keys.authenticate(sql, caller)
        run = attempts.current(sql, player, RANKED, calendar)
        run = run or stored.latest(sql, player.id, RANKED.name)
    if run:
        return run.id
    if day_at(player.created_at, caller.arena.settings.timezone) < calendar.today:
        raise Refusal("no_active_run", "You have no open run. Read the state to open today's.")
    return state(caller, None).run.id
