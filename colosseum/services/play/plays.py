"""A run as one request finds it: with its player, puzzle and state to hand."""

import secrets
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any

from pydantic_core import from_json, to_json

from colosseum.games.protocol import PLAYING, Json
from colosseum.services import days
from colosseum.services.arena import Arena
from colosseum.services.days import Calendar
from colosseum.services.modes import MODES, Mode
from colosseum.services.play import puzzles
from colosseum.services.play.puzzles import Puzzle
from colosseum.services.ranking import standings
from colosseum.store import runs
from colosseum.store.players import Player
from colosseum.store.runs import Run


@dataclass(slots=True)
class Play:
    player: Player
    run: Run
    puzzle: Puzzle
    state: Any
    opened: int = 0  # Ranked runs today, and how many more there may be.
    remaining: int | None = None
    rank: int | None = None
    todays_runs: list[Run] = field(default_factory=list)
    applied: int = 0  # Steps that this request made.
    blocked: str | None = None  # What stopped its batch.

    @property
    def finished(self) -> bool:
        return self.run.status != PLAYING

    def observe(self) -> Json:
        return self.puzzle.game.observe(self.puzzle.content, self.state, self.run.view)


def load(arena: Arena, player: Player, run: Run) -> Play:
    puzzle = puzzles.get(arena, run.puzzle_id)
    return Play(player, run, puzzle, puzzle.game.restore(from_json(run.state)))


def create(
    arena: Arena, sql: Connection, player: Player, puzzle: Puzzle, seed: str = "", **columns: Any
) -> Play:
    seed = seed or secrets.token_hex(8)
    state = puzzle.game.start(puzzle.content, seed)
    run = runs.add(
        sql,
        player_id=player.id,
        puzzle_id=puzzle.id,
        seed=seed,
        opened_at=days.calendar(arena).time_to_record(arena.clock()),
        **state_columns(puzzle, state, 0.0),
        **columns,
    )
    return Play(player, run, puzzle, state)


def state_columns(puzzle: Puzzle, state: Any, elapsed: float) -> Json:
    return {"state": to_json(state).decode(), **puzzle.game.outcome(state, elapsed)._asdict()}


def has_lapsed(run: Run, calendar: Calendar) -> bool:
    """A ranked run with no move made belongs to its own day only."""
    return run.started_at is None and run.day not in (None, calendar.today)


def is_open(run: Run, calendar: Calendar) -> bool:
    return run.status == PLAYING and not has_lapsed(run, calendar)


def attempts(sql: Connection, player: Player, mode: Mode, today: str) -> tuple[int, int]:
    """How many runs the player has opened today, and how many more they may."""
    opened, granted = runs.opened_and_granted(sql, player.id, mode.name, today)
    return opened, mode.runs_a_day + granted * mode.extra_runs - opened


def with_standing(sql: Connection, play: Play, calendar: Calendar) -> Play:
    if mode := MODES.get(play.run.mode):
        play.opened, play.remaining = attempts(sql, play.player, mode, calendar.today)
        play.rank = standings.rank_of(sql, play.player.id, mode.name, calendar.today)
    return play


def with_history(sql: Connection, play: Play, calendar: Calendar) -> Play:
    if play.run.day:
        today = calendar.today
        play.todays_runs = runs.of_days(sql, play.player.id, play.run.mode, today, today)
    return with_standing(sql, play, calendar)
