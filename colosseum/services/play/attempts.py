"""Opening the runs of ranked modes, within each day's attempts."""

from sqlite3 import Connection

from colosseum.clock import add_days, timestamp
from colosseum.errors import Refusal, try_later
from colosseum.services import days
from colosseum.services.accounts import keys
from colosseum.services.arena import Arena, Caller
from colosseum.services.days import Calendar
from colosseum.services.modes import Mode
from colosseum.services.play import plays, puzzles
from colosseum.services.play.plays import Play
from colosseum.services.play.puzzles import Puzzle
from colosseum.store import facts, players, runs
from colosseum.store.players import Player
from colosseum.store.runs import Run


def current_or_new(caller: Caller, mode: Mode, make_current: bool = False) -> Play:
    """The caller's open run, or a new one. With `make_current`, moves without a run id go to it."""
    arena = caller.arena
    calendar = days.calendar(arena)
    with arena.database.read() as sql:
        player = keys.authenticate(sql, caller)
        run = current(sql, player, mode, calendar)
        if run and (not make_current or player.run_id == run.id):
            return plays.with_history(sql, plays.load(arena, player, run), calendar)
    puzzle = puzzles.of_day(arena, mode, calendar.today)
    with arena.database.write() as sql:
        return begin(
            arena, sql, keys.authenticate(sql, caller), mode, calendar, puzzle, make_current
        )


def begin(
    arena: Arena,
    sql: Connection,
    player: Player,
    mode: Mode,
    calendar: Calendar,
    puzzle: Puzzle,
    make_current: bool,
) -> Play:
    run = current(sql, player, mode, calendar)
    if run:
        play = plays.load(arena, player, run)
    else:
        attempt = _next_attempt(sql, player, mode, calendar)
        columns = {"mode": mode.name, "view": mode.view, "day": calendar.today}
        play = plays.create(arena, sql, player, puzzle, attempt=attempt, **columns)
    if make_current:
        players.update(sql, player.id, run_id=play.run.id)
    return plays.with_history(sql, play, calendar)


def recent(sql: Connection, player: Player, mode: Mode, calendar: Calendar) -> list[Run]:
    """The player's runs of the days that have not closed, oldest first."""
    return runs.of_days(sql, player.id, mode.name, add_days(calendar.closed, 1), calendar.today)


def current(sql: Connection, player: Player, mode: Mode, calendar: Calendar) -> Run | None:
    """The open run. Where a day has only one run, that stays current after it ends."""
    for run in recent(sql, player, mode, calendar):
        if plays.is_open(run, calendar) or (mode.runs_a_day == 1 and run.day == calendar.today):
            return run
    return None


def _next_attempt(sql: Connection, player: Player, mode: Mode, calendar: Calendar) -> int:
    stored = facts.read(sql)
    if not stored["closed"] < calendar.today <= stored["month_end"]:
        raise try_later("day_closed", "The day has just changed. Ask again.", 503, 1)
    opened, remaining = plays.attempts(sql, player, mode, calendar.today)
    if remaining <= 0:
        resets_at = timestamp(calendar.resets_at)
        message = f"All {opened} of today's {mode.name} runs are used. More come at {resets_at}."
        advice = "Until then, mode=practice is unlimited."
        raise Refusal("no_attempts_left", f"{message} {advice}", 402, resets_at=resets_at)
    return opened + 1
