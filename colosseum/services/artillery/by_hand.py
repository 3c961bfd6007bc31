"""Artillery as people play it: which day's run they see, and one shell for one intent."""

from collections.abc import Sequence

from colosseum.clock import add_days
from colosseum.errors import Refusal
from colosseum.games.artillery.rules import Aim, Shot
from colosseum.games.artillery.spec import RANKED
from colosseum.phrases import phrase
from colosseum.services import days
from colosseum.services.accounts import keys, people
from colosseum.services.arena import Caller
from colosseum.services.artillery import daily
from colosseum.services.play import actions, attempts, visits
from colosseum.services.runs import plays, puzzles
from colosseum.services.runs.plays import Play
from colosseum.store import runs

MOVED_ON = phrase("The run had moved on, so that shell was not fired. Aim again.")
NEW_DAY = phrase("A new day has begun, with new maps, so that shell was not fired. Aim again.")
REPEATED = phrase("That aim would land in the same place, so no shell was spent. Change it first.")


def started_on(caller: Caller, day: str) -> Play | None:
    """Return the visitor's run of that day, if they have fired in it."""
    player = people.visitor(caller)
    with caller.arena.database.read() as sql:
        found = runs.of_days(sql, player.id, RANKED.name, day, day)
    return next((plays.load(caller.arena, player, run) for run in found if run.steps), None)


def today(caller: Caller) -> Play:
    """Return the visitor's run of today or else its start, even while yesterday's is open."""
    day = days.calendar(caller.arena).today
    return started_on(caller, day) or visits.preview(
        people.visitor(caller), puzzles.of_day(caller.arena, RANKED, day), RANKED.name, day
    )


def yesterday(caller: Caller) -> Play | None:
    """Return the visitor's run of yesterday, if they fired in it."""
    return started_on(caller, add_days(days.calendar(caller.arena).today, -1))


def aimed_at(caller: Caller, puzzle_id: int) -> Play:
    """Return the run that a page with this puzzle showed, or else today's."""
    earlier = yesterday(caller)
    return earlier if earlier and earlier.puzzle.id == puzzle_id else today(caller)


def fire_daily(caller: Caller, aim: Aim, puzzle_id: int, fired: int) -> Play:
    """Fire in the run that the page showed, or refuse."""
    play = aimed_at(caller, puzzle_id)
    if play.puzzle.id != puzzle_id:
        raise Refusal("stale_state", NEW_DAY, 409)
    if play.run.reason:
        raise Refusal("no_active_run", phrase("The run had closed, so that shell was not fired."))
    return fire(caller, play if play.run.id else _stored(caller, play), aim, fired)


def fire(caller: Caller, play: Play, aim: Aim, fired: int) -> Play:
    """Fire the shell that follows `fired` others, or refuse."""
    if fired == play.run.steps:
        refuse_repeat(play.state.current_shots, aim)
    try:
        return daily.fire(caller, aim, play.run.id, None, fired).play
    except actions.Stale:
        raise Refusal("stale_state", MOVED_ON, 409) from None


def refuse_repeat(shots: Sequence[Shot], aim: Aim) -> None:
    """Refuse the last shell's aim. It could only miss again, so it is a tap too many."""
    if shots and shots[-1].aim == aim:
        raise Refusal("invalid_shot", REPEATED)


def _stored(caller: Caller, preview: Play) -> Play:
    """Return today's run, opened if need be. Yesterday's stays open beside it."""
    arena, calendar = caller.arena, days.calendar(caller.arena)
    if preview.run.day != calendar.today:
        raise Refusal("stale_state", NEW_DAY, 409)
    with arena.database.write() as sql:
        player = keys.authenticate(sql, caller)
        if found := runs.of_days(sql, player.id, RANKED.name, calendar.today, calendar.today):
            return plays.load(arena, player, found[0])
        return attempts.open_next(arena, sql, player, RANKED, calendar, preview.puzzle)
