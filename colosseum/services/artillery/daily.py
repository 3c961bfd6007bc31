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
from colosseum.services.play.actions import ActionRequest, ActionResult
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play


def state(caller: Caller, run_id: int | None, map_number: int | None = None) -> Play:
    """Return that run of the caller's, or else today's."""
    if run_id:
        return plays.get_own(caller, ARTILLERY.name, run_id)
    return attempts.current_or_new(caller, RANKED, map_number=map_number)


def fire(
    caller: Caller, aim: Aim, run_id: int | None, note: str | None, expect_shots: int | None
) -> ActionResult:
    """Fire in that run, or else in the last one seen: across midnight, a new one wastes a shell."""
    asked = ActionRequest(ARTILLERY.name, [str(aim)], run_id, note, expect_shots, mode=RANKED)
    try:
        return actions.act(caller, asked)
    except actions.NeverOpened:
        return actions.act(caller, asked._replace(run_id=_first_run(caller).run.id))


def _first_run(caller: Caller) -> Play:
    """Open a run for a shell fired unseen, or refuse a player whose run may have lapsed."""
    arena, player = caller.arena, keys.identify(caller, or_evaluation=True)
    is_new = day_at(player.created_at, arena.settings.timezone) >= days.calendar(arena).today
    if not (is_new or player.kind == EVALUATION):
        raise Refusal("no_active_run", "You have no open run. Read the state to open today's.")
    return state(caller, None)
