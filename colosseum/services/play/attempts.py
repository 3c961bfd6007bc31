"""Opening the runs of ranked modes, within each day's attempts."""

from sqlite3 import Connection
from typing import NamedTuple

from colosseum.clock import add_days, timestamp
from colosseum.errors import Refusal, try_later
from colosseum.games.protocol import PLAYING
from colosseum.games.registry import DEFAULT_MODE, MODES
from colosseum.games.spec import EVALUATION, Mode
from colosseum.phrases import phrase
from colosseum.services import days
from colosseum.services.accounts import agents, keys
from colosseum.services.arena import Arena, Caller
from colosseum.services.calendar import Calendar
from colosseum.services.evaluations import next_map, referee
from colosseum.services.evaluations.referee import Progress
from colosseum.services.puzzle import Puzzle
from colosseum.services.ranking import standings
from colosseum.services.runs import plays, puzzles
from colosseum.services.runs.plays import Play
from colosseum.store import facts, players, runs
from colosseum.store.players import Player
from colosseum.store.runs import Run


class DayStatus(NamedTuple):
    """Where a ranked run's player stands. A run may be finished, or read, after its own day."""

    past_day: str | None  # The run's day, unless that is today.
    allowed: int  # Runs on the run's day.
    rank: int | None  # On the run's day.
    remaining: int  # Runs that can still be opened today.


def register(caller: Caller, form: agents.Registration) -> tuple[str, Play]:
    """Register an agent and open its first run, both or neither. Returns its key and that run."""
    calendar = days.calendar(caller.arena)
    puzzle = puzzles.of_day(caller.arena, DEFAULT_MODE, calendar.today)

    def create(sql: Connection) -> tuple[str, Play]:
        key, player = agents.create(caller, sql, form, calendar.today)
        return key, _open(caller.arena, sql, player, DEFAULT_MODE, calendar, puzzle, True)

    return caller.arena.group_commit.run_undoable(create)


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
        return next_map.open_map(caller, player, mode, map_number)
    if run and (not make_current or player.run_id == run.id):
        return plays.load(arena, player, run)
    puzzle = puzzles.of_day(arena, mode, calendar.today)

    def open_run(sql: Connection) -> Play:
        player = keys.authenticate(sql, caller)
        return _open(arena, sql, player, mode, calendar, puzzle, make_current)

    return arena.group_commit.run_undoable(open_run)


def recent(sql: Connection, player: Player, mode: Mode, calendar: Calendar) -> list[Run]:
    """Return the player's runs of the days that have not closed, oldest first."""
    return runs.of_days(sql, player.id, mode.name, add_days(calendar.closed, 1), calendar.today)


def current(sql: Connection, player: Player, mode: Mode, calendar: Calendar) -> Run | None:
    """Return the open run. Where a day has only one run, that stays current after it ends."""
    for run in recent(sql, player, mode, calendar):
        if plays.is_open(run, calendar) or (mode.runs_a_day == 1 and run.day == calendar.today):
            return run
    return None


def last_seen(sql: Connection, player: Player, mode: Mode, calendar: Calendar) -> Run | None:
    """Return the run of that mode that the player last read, even if its day is over."""
    if player.kind == EVALUATION:
        return runs.get(sql, player.run_id)
    return current(sql, player, mode, calendar) or runs.latest(sql, player.id, mode.name)


def status(arena: Arena, play: Play) -> DayStatus | None:
    """Return where the run's player stands, or None for an unranked run."""
    if play.run.day is None:
        return None
    today = days.calendar(arena).today
    with arena.database.read() as sql:
        return status_on(sql, play.player, MODES[play.run.mode], play.run.day, today)


def progress(arena: Arena, play: Play) -> Progress | None:
    """Return where the run lies in its evaluation, or None if it is in none."""
    if play.run.mode != EVALUATION:
        return None
    with arena.database.read() as sql:
        return referee.progress(sql, play)


def status_on(sql: Connection, player: Player, mode: Mode, day: str, today: str) -> DayStatus:
    opened, allowed = _opened_and_allowed(sql, player, mode, today)
    rank = standings.rank_of(sql, player.id, mode.name, day)
    if day == today:
        return DayStatus(None, allowed, rank, allowed - opened)
    return DayStatus(day, _opened_and_allowed(sql, player, mode, day)[1], rank, allowed - opened)


def _opened_and_allowed(sql: Connection, player: Player, mode: Mode, day: str) -> tuple[int, int]:
    opened, granted = runs.opened_and_granted(sql, player.id, mode.name, day)
    return opened, mode.runs_a_day + granted * mode.extra_runs


def ended_today(arena: Arena, play: Play) -> list[Run]:
    return ended_on(arena, play, days.calendar(arena).today) if play.run.day else []


def ended_on(arena: Arena, play: Play, day: str) -> list[Run]:
    """Return the player's finished runs of that day in the run's mode, oldest first."""
    with arena.database.read() as sql:
        found = runs.of_days(sql, play.player.id, play.run.mode, day, day)
    return [run for run in found if run.status != PLAYING]


def open_next(
    arena: Arena, sql: Connection, player: Player, mode: Mode, calendar: Calendar, puzzle: Puzzle
) -> Play:
    """Store the player's next run of today, or refuse if they have none left."""
    attempt = _next_attempt(sql, player, mode, calendar)
    columns = {"mode": mode.name, "view": mode.view, "day": calendar.today}
    return plays.create(arena, sql, player, puzzle, attempt=attempt, **columns)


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
        play = open_next(arena, sql, player, mode, calendar, puzzle)
    if make_current:
        players.update(sql, player.id, run_id=play.run.id)
    return play


def _next_attempt(sql: Connection, player: Player, mode: Mode, calendar: Calendar) -> int:
    stored = facts.read(sql)
    if not stored["closed"] < calendar.today <= stored["month_end"]:
        raise try_later("day_closed", phrase("The day has just changed. Ask again."), 503, 1)
    opened, allowed = _opened_and_allowed(sql, player, mode, calendar.today)
    if opened >= allowed:
        resets_at = timestamp(calendar.resets_at)
        message = f"All {opened} of today's {mode.name} runs are used. More come at {resets_at}."
        advice = "Until then, mode=practice is unlimited."
        raise Refusal("no_attempts_left", f"{message} {advice}", 402, resets_at=resets_at)
    return opened + 1
