"""A play: a run with its player, puzzle and state to hand."""

import secrets
from sqlite3 import Connection
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from colosseum.errors import Refusal
from colosseum.games.protocol import PLAYING, Json
from colosseum.games.spec import EVALUATION
from colosseum.phrases import phrase, sentences
from colosseum.services import days
from colosseum.services.accounts import keys
from colosseum.services.arena import Arena, Caller
from colosseum.services.calendar import Calendar
from colosseum.services.puzzle import Puzzle
from colosseum.services.runs import puzzles
from colosseum.store import runs
from colosseum.store.players import Player
from colosseum.store.runs import Run


class Play(NamedTuple):
    player: Player
    run: Run
    puzzle: Puzzle
    state: Any

    @property
    def finished(self) -> bool:
        return self.run.status != PLAYING

    @property
    def inputs(self) -> int:
        """How many actions were sent, blocked or not. A page tells by it which have landed."""
        return len(self.run.action_list) + self.puzzle.game.blocked_actions(self.state)

    @property
    def source(self) -> Json:
        """Where its map comes from. An evaluation's seed would give its other maps away."""
        return {} if self.run.mode == EVALUATION else self.puzzle.source

    def observe(self) -> Json:
        return self.puzzle.game.observe(self.puzzle.content, self.state, self.run.view)


def load(arena: Arena, player: Player, run: Run) -> Play:
    puzzle = puzzles.get(arena, run.puzzle_id)
    return Play(player, run, puzzle, puzzle.game.restore(from_json(run.state)))


def create(
    arena: Arena, sql: Connection, player: Player, puzzle: Puzzle, seed: str = "", **columns: Any
) -> Play:
    """Store a new run. Unless a seed is given, it gets a secret one of its own."""
    seed = seed or secrets.token_hex(8)
    state = puzzle.game.start(puzzle.content, seed)
    run = runs.add(
        sql,
        player_id=player.id,
        puzzle_id=puzzle.id,
        rules_version=puzzle.game.version,
        seed=seed,
        opened_at=days.calendar(arena).time_to_record(arena.clock()),
        **state_columns(puzzle, state, 0.0),
        **columns,
    )
    return Play(player, run, puzzle, state)


def state_columns(puzzle: Puzzle, state: Any, elapsed: float) -> Json:
    """Return the columns of a run that follow from its state."""
    return {"state": to_json(state).decode(), **puzzle.game.outcome(state, elapsed)._asdict()}


def if_own(caller: Caller, player: Player, game: str, run: Run | None) -> Play | None:
    """Load the run, if it is the player's and of that game, and the caller's key opens it."""
    if run is None or run.player_id != player.id or caller.only_run not in (None, run.id):
        return None
    play = load(caller.arena, player, run)
    return play if play.puzzle.game.name == game else None


def get_own(caller: Caller, game: str, run_id: int) -> Play:
    """Return one of the caller's own runs, finished or not, or refuse."""
    calendar = days.calendar(caller.arena)
    with caller.arena.database.read() as sql:
        player = keys.authenticate(sql, caller, or_evaluation=True)
        play = if_own(caller, player, game, runs.get(sql, run_id))
    if play is None:
        advice = phrase("Leave run_id out to get your open run.")
        raise Refusal("unknown_run", sentences(no_such(game, run_id), advice), 404)
    if has_lapsed(play.run, calendar):
        raise no_active_run(
            phrase("Run %(id)s lapsed at midnight, and cost you nothing.", id=run_id)
        )
    return play


def token(arena: Arena, run: Run) -> str:
    """Return what opens the run's replay to whoever has it."""
    # The seed tells apart two runs that got the same id on either side of a restore.
    return arena.sign("replay", f"{run.id}/{run.seed}")


def no_active_run(cause: str) -> Refusal:
    advice = phrase("Read the state to open your next run.")
    return Refusal("no_active_run", sentences(cause, advice))


def no_such(game: str, run_id: int) -> str:
    """Say that the player has no run of that game and id."""
    return phrase("You have no %(game)s run %(id)s.", game=game, id=run_id)


def has_lapsed(run: Run, calendar: Calendar) -> bool:
    """Say whether the run is a ranked one whose day ended before its first move."""
    return run.started_at is None and run.day not in (None, calendar.today)


def is_open(run: Run, calendar: Calendar) -> bool:
    return run.status == PLAYING and not has_lapsed(run, calendar)
