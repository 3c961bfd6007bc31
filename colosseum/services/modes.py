"""The registry: which games there are, how each is ranked, and which boards it feeds."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic_core import from_json

from colosseum.games.artillery.game import ARTILLERY, first_map_result, went_beyond_first_map
from colosseum.games.protocol import Game, Json, Result
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.store.runs import Run

PRACTICE, EVALUATION = "practice", "eval"
RETIRED = "retired"  # Was ranked, on a map that a wrong clock gave away.
WEEKDAY_TIERS = (3, 3, 3, 4, 4, 4, 5)


@dataclass(frozen=True)
class Mode:
    """A ranked mode: one puzzle a day, the same for everyone."""

    name: str
    game: Game[Any, Any]
    runs_a_day: int
    recipe: Callable[[str], Json] = lambda day: {}  # Besides the day's secret seed.
    view: str = "text"
    throttled: bool = False
    extra_runs: bool = False
    rewards_referrer: bool = False


@dataclass(frozen=True)
class Board:
    name: str
    title: str
    mode: Mode
    admits: Callable[[str, Any], bool] = lambda kind, state: True
    judge: Callable[[Any, float], Result | None] | None = None  # By default, the game's result.
    tie_time: Callable[[Run], float] = lambda run: run.moved_at or 0.0  # Earlier ranks higher.

    def state_of(self, run: Run) -> Any:
        return self.mode.game.restore(from_json(run.state))

    def result(self, run: Run) -> Result | None:
        return (self.judge or self.mode.game.result)(self.state_of(run), run.elapsed)


GAMES: dict[str, Game[Any, Any]] = {}
MODES: dict[str, Mode] = {}
BOARDS: dict[str, Board] = {}


def register(board: Board) -> Mode:
    GAMES[board.mode.game.name] = board.mode.game
    MODES[board.mode.name] = board.mode
    BOARDS[board.name] = board
    return board.mode


def _sokoban_mode(name: str, view: str, extra_runs: bool) -> Mode:
    def recipe(day: str) -> Json:
        return {"tier": WEEKDAY_TIERS[date.fromisoformat(day).weekday()]}

    return Mode(name, SOKOBAN, 3, recipe, view, True, extra_runs, rewards_referrer=True)


def _in_full_game(kind: str, state: Any) -> bool:
    """A person who stops after the Daily Shot has not entered the ten-map game."""
    return kind == "agent" or went_beyond_first_map(state)


def _is_person(kind: str, state: Any) -> bool:
    return kind == "human"


DAILY = register(Board("daily", "Daily Sokoban", _sokoban_mode("daily", "text", extra_runs=True)))
register(Board("visual", "Visual Sokoban", _sokoban_mode("visual", "image", extra_runs=False)))
RANKED_ARTILLERY = register(
    Board("artillery", "Artillery", Mode("artillery", ARTILLERY, runs_a_day=1), _in_full_game)
)
# Ties go by the first shell, so that playing on to map 2 costs no place here.
register(
    Board(
        "shot",
        "Daily Shot",
        RANKED_ARTILLERY,
        _is_person,
        first_map_result,
        lambda run: run.started_at or 0.0,
    )
)
