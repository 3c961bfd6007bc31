"""What a person sees on arriving at a game. Nothing is stored until their first move."""

from colosseum.clock import day_at
from colosseum.games.protocol import PLAYING
from colosseum.games.spec import PRACTICE, Mode
from colosseum.services import days
from colosseum.services.accounts import people
from colosseum.services.arena import Arena, Caller
from colosseum.services.play import attempts
from colosseum.services.puzzle import Puzzle
from colosseum.services.runs import plays, puzzles
from colosseum.services.runs.plays import Play
from colosseum.store import runs
from colosseum.store.players import Player
from colosseum.store.runs import Run


def practising(caller: Caller, puzzle: Puzzle) -> Play:
    """Return the visitor's open run of a practice map, or else its start position."""
    player = people.visitor(caller)
    with caller.arena.database.read() as sql:
        run = runs.open_on(sql, puzzle.id, player.id, PRACTICE, "text")
    return plays.load(caller.arena, player, run) if run else preview(player, puzzle, PRACTICE)


def today(caller: Caller, mode: Mode) -> Play:
    """Return the visitor's open or latest run of today, or else the start position."""
    arena, calendar = caller.arena, days.calendar(caller.arena)
    player = people.visitor(caller) if caller.kind == "human" else people.VISITOR
    with arena.database.read() as sql:
        ended = [r for r in attempts.recent(sql, player, mode, calendar) if r.day == calendar.today]
        run = attempts.current(sql, player, mode, calendar) or (ended[-1] if ended else None)
    if run:
        return plays.load(arena, player, run)
    return preview(player, puzzles.of_day(arena, mode, calendar.today), mode.name, calendar.today)


def ended_overnight(arena: Arena, play: Play) -> Run | None:
    """Return the player's last run before this ranked one, if it outlasted its own day.

    It has expired, or was finished today. Once this run has begun, that is no longer news.
    """
    if play.run.day is None or play.run.started_at is not None:
        return None
    with arena.database.read() as sql:
        last = runs.history(sql, play.player.id, play.run.mode, limit=1, offset=0)
    for run in last:
        moved_today = day_at(run.moved_at or 0.0, arena.settings.timezone) == play.run.day
        if run.day != play.run.day and (run.reason == "expired" or moved_today):
            return run
    return None


def preview(player: Player, puzzle: Puzzle, mode: str, day: str | None = None) -> Play:
    """Return the start of a run that has not been stored. Its id is 0."""
    blank = (day, 1, "", "", "", PLAYING, None, 0, None, 0.0, None, None, None)
    run = Run(0, player.id, puzzle.id, mode, "text", *blank)
    return Play(player, run, puzzle, puzzle.game.start(puzzle.content, ""))
