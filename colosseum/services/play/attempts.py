"""Opening the runs of ranked modes, within each day's attempts."""

from sqlite3 import Connection
from typing import NamedTuple

from colosseum.clock import add_days, timestamp
from colosseum.errors import Refusal, try_later
from colosseum.games.protocol import PLAYING
from colosseum.games.registry import DEFAULT_MODE, MODES
from colosseum.games.spec import EVALUATION, Mode
from colosseum.services import days
from colosseum.services.accounts import agents, keys
from colosseum.services.arena import Arena, Caller
from colosseum.services.calendar import Calendar
from colosseum.services.evaluations import referee
from colosseum.services.evaluations.referee import Progress
from colosseum.services.puzzle import Puzzle
from colosseum.services.ranking import standings
from colosseum.services.runs import plays, puzzles
from colosseum.services.runs.plays import Play
from colosseum.store import facts, players, runs
from colosseum.store.players import Player
from colosseum.store.runs import Run


class DayStatus(NamedTuple):
    """Where a player stands today in one mode."""

    opened: int
    remaining: int
    rank: int | None


def register(caller: Caller, form: agents.Registration) -> tuple[str, Play]:
    """Register an agent and open its first run, both or neither. Returns its key and that run."""
    calendar = days.calendar(caller.arena)
    puzzle = puzzles.of_day(caller.arena, DEFAULT_MODE, calendar.today)
    with caller.arena.database.write() as sql:
        key, player = agents.create(caller, sql, form, calendar.today)
        return key, _open(caller.arena, sql, player, DEFAULT_MODE, calendar, puzzle, True)


def current_or_new(
    caller: Caller, mode: Mode, make_current: bool = False, map_number: int | None = None
) -> Play:
    """Return the caller's open run, or a new one. An evaluation's key gets its own maps instead.

    With `make_current`, moves that name no run go to it from now on.
    """
    arena = caller.arena
    calendar = days.calendar(arena)
    with arena.database.read() as sql:
        player = keys.authenticate(sql, caller, or_evaluation=True)
        run = current(sql, player, mode, calendar)
    if player.kind == EVALUATION:
        return referee.open_map(caller, player, mode, map_number)
    if run and (not make_current or player.run_id == run.id):
        return plays.load(arena, player, run)
    puzzle = puzzles.of_day(arena, mode, calendar.today)
    with arena.database.write() as sql:
        player = keys.authenticate(sql, caller)
        return _open(arena, sql, player, mode, calendar, puzzle, make_current)


def recent(sql: Connection, player: Player, mode: Mode, calendar: Calendar) -> list[Run]:
    """Return the player's runs of the days that have not closed, oldest first."""
    return runs.of_days(sql, player.id, mode.name, add_days(calendar.closed, 1), calendar.today)


def current(sql: Connection, player: Player, mode: Mode, calendar: Calendar) -> Run | None:
    """Return the open run. Where a day has only one run, that stays current after it ends."""
    for run in recent(sql, player, mode, calendar):
        if plays.is_open(run, calendar) or (mode.runs_a_day == 1 and run.day == calendar.today):
            return run
    return None


def status(arena: Arena, play: Play) -> DayStatus | None:
    """Return where the player stands today in the run's mode, or None for an unranked run."""
    if mode := MODES.get(play.run.mode):
        today = days.calendar(arena).today
        with arena.database.read() as sql:
            return status_on(sql, play.player, mode, today)
    return None


def progress(arena: Arena, play: Play) -> Progress | None:
    """Return where the run lies in its evaluation, or None if it is in none."""
    if play.run.mode != EVALUATION:
        return None
    with arena.database.read() as sql:
        return referee.progress(sql, play)


def status_on(sql: Connection, player: Player, mode: Mode, day: str) -> DayStatus:
    opened, granted = runs.opened_and_granted(sql, player.id, mode.name, day)
    remaining = mode.runs_a_day + granted * mode.extra_runs - opened
    return DayStatus(opened, remaining, standings.rank_of(sql, player.id, mode.name, day))


def ended_today(arena: Arena, play: Play) -> list[Run]:
    """Return the player's finished runs of today in the run's mode, oldest first."""
    if play.run.day is None:
        return []
    today = days.calendar(arena).today
    with arena.database.read() as sql:
        found = runs.of_days(sql, play.player.id, play.run.mode, today, today)
    return [run for run in found if run.status != PLAYING]


def _open(
    arena: Arena,
    sql: Connection,
    player: Player,
    mode: Mode,
    calendar: Calendar,
    puzzle: Puzzle,
    make_current: bool,
) -> Play:
    if run := current(sql, player, mode, calendar):
        play = plays.load(arena, player, run)
    else:
        attempt = _next_attempt(sql, player, mode, calendar)
        columns = {"mode": mode.name, "view": mode.view, "day": calendar.today}
        play = plays.create(arena, sql, player, puzzle, attempt=attempt, **columns)
    if make_current:
        players.update(sql, player.id, run_id=play.run.id)
    return play


def _next_attempt(sql: Connection, player: Player, mode: Mode, calendar: Calendar) -> int:
    stored = facts.read(sql)
    if not stored["closed"] < calendar.today <= stored["month_end"]:
        raise try_later("day_closed", "The day has just changed. Ask again.", 503, 1)
    opened, remaining, _ = status_on(sql, player, mode, calendar.today)
    if remaining <= 0:
        resets_at = timestamp(calendar.resets_at)
        message = f"All {opened} of today's {mode.name} runs are used. More come at {resets_at}."
        advice = "Until then, mode=practice is unlimited."
        raise Refusal("no_attempts_left", f"{message} {advice}", 402, resets_at=resets_at)
    return opened + 1
