"""The ranked artillery run: one a day, with every shot kept."""

from collections.abc import Callable

from colosseum.clock import day_at
from colosseum.errors import Refusal
from colosseum.games.artillery.game import ARTILLERY
from colosseum.games.artillery.rules import Aim
from colosseum.services import days
from colosseum.services.accounts import keys
from colosseum.services.arena import Caller
from colosseum.services.modes import RANKED_ARTILLERY
from colosseum.services.play import actions, attempts
from colosseum.services.play.plays import Play
from colosseum.store import runs as stored


def state(caller: Caller, run_id: int | None) -> Play:
    if run_id:
        return actions.look(caller, ARTILLERY.name, run_id)
    return attempts.current_or_new(caller, RANKED_ARTILLERY)


def fire(
    caller: Caller, aim: Aim, run_id: int | None, note: str | None, expected: Callable[[Play], bool]
) -> Play:
    def unfinished_and_expected(play: Play) -> bool:
        if expected(play) and play.state.finished:
            advice = "There is one run a day: read the state to open the next."
            raise Refusal("map_finished", f"This run ended on {play.run.score} of 50. {advice}")
        return expected(play)

    run_id = run_id or _last_seen_run(caller)
    turn = actions.Turn(ARTILLERY.name, [str(aim)], run_id, note, unfinished_and_expected)
    return actions.act(caller, turn)


def _last_seen_run(caller: Caller) -> int:
    """Never a newer run than the caller has seen: across midnight that would waste a shell."""
    calendar = days.calendar(caller.arena)
    with caller.arena.database.read() as sql:
        player = keys.authenticate(sql, caller)
        run = attempts.current(sql, player, RANKED_ARTILLERY, calendar)
        run = run or stored.latest(sql, player.id, RANKED_ARTILLERY.name)
    if run:
        return run.id
    if day_at(player.created_at, caller.arena.settings.timezone) < calendar.today:
        raise Refusal("no_active_run", "You have no open run. Read the state to open today's.")
    return state(caller, None).run.id
