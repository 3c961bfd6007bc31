"""The ranked artillery run: one a day, with every shot kept."""

from colosseum.clock import day_at
from colosseum.errors import Refusal
from colosseum.games.artillery.game import ARTILLERY
from colosseum.games.artillery.rules import Aim
from colosseum.games.artillery.spec import RANKED
from colosseum.games.spec import EVALUATION
from colosseum.services import days
from colosseum.services.accounts import keys
from colosseum.services.arena import Caller
from colosseum.services.play import actions, attempts
from colosseum.services.play.actions import ActionResult
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.store import runs as stored


def state(caller: Caller, run_id: int | None, map_number: int | None = None) -> Play:
    """Return that run of the caller's, or else today's."""
    if run_id:
        return plays.get_own(caller, ARTILLERY.name, run_id)
    return attempts.current_or_new(caller, RANKED, map_number=map_number)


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
        player = keys.authenticate(sql, caller, or_evaluation=True)
        if player.kind == EVALUATION and player.run_id:
            return player.run_id
        run = attempts.current(sql, player, RANKED, calendar)
        run = run or stored.latest(sql, player.id, RANKED.name)
    if run:
        return run.id
    if (
        player.kind != EVALUATION
        and day_at(player.created_at, caller.arena.settings.timezone) < calendar.today
    ):
        raise Refusal("no_active_run", "You have no open run. Read the state to open today's.")
    return state(caller, None).run.id
