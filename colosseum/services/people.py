"""People in the browser. Their key is a recovery code, kept in a cookie."""

from colosseum.games.protocol import PLAYING
from colosseum.services import days, keys, plays, puzzles, ranked
from colosseum.services.arena import Caller
from colosseum.services.modes import Mode
from colosseum.services.plays import Play
from colosseum.services.puzzles import Puzzle
from colosseum.store.players import Player
from colosseum.store.runs import Run

VISITOR = Player(0, "human", None, None, None, None, None, None, "active", None, None, 0.0)


def visitor(caller: Caller) -> Player:
    with caller.arena.database.read() as sql:
        return keys.holder(sql, caller) or VISITOR


def today(caller: Caller, mode: Mode) -> Play:
    """The visitor's open or latest run, or else the start position. Stores nothing."""
    arena, calendar = caller.arena, days.calendar(caller.arena)
    player = visitor(caller) if caller.kind == "human" else VISITOR
    puzzle = puzzles.of_day(arena, mode, calendar.today)
    with arena.database.read() as sql:
        ended = [r for r in ranked.recent(sql, player, mode, calendar) if r.day == calendar.today]
        run = ranked.current(sql, player, mode, calendar) or (ended[-1] if ended else None)
        play = plays.load(arena, player, run) if run else preview(player, puzzle, mode.name)
        if run is None:
            play.run = play.run._replace(day=calendar.today)
        return plays.with_history(sql, play, calendar)


def preview(player: Player, puzzle: Puzzle, mode: str) -> Play:
    """The start of a run that has not been stored. Its id is 0."""
    blank = (None, 1, "", "", "", PLAYING, None, 0, None, 0.0, None, None, None)
    run = Run(0, player.id, puzzle.id, mode, "text", *blank)
    return Play(player, run, puzzle, puzzle.game.start(puzzle.content, ""))
