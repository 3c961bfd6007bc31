"""The record through which a game tells shared code what it knows. `registry` lists them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from colosseum.games.dice import Dice
from colosseum.games.pictures import Artist
from colosseum.games.protocol import Game, Json, Result
from colosseum.phrases import phrase

# The modes that no game ranks. A retired run was ranked, on a map that a wrong clock gave away.
PRACTICE, EVALUATION, RETIRED = "practice", "eval", "retired"
PUBLIC_SEED = "v1"  # Of the suites, unless another is given.
KINDS = ("agent", "human")  # Of the players on a board.

Bot = Callable[[Any, Any, str], Sequence[str]]  # A run's actions, from its puzzle, state and seed.


@dataclass(frozen=True)
class Mode:
    """A ranked way to play: one puzzle a day, the same for everyone."""

    name: str
    game: str
    runs_a_day: int
    recipe: Callable[[str], Json] = lambda day: {}  # Besides the day's secret seed.
    view: str = "text"
    throttled: bool = False
    extra_runs: bool = False
    rewards_referrer: bool = False


class Column(NamedTuple):
    """One of the `figures` of a board's results."""

    key: str
    label: str
    type: type = int
    minor: bool = False


@dataclass(frozen=True)
class Board:
    """A ranking of one mode's runs. A mode's main board has the mode's name."""

    name: str
    title: str
    mode: Mode
    columns: tuple[Column, ...] = (Column("points", phrase("Points")),)
    kinds: tuple[str, ...] = KINDS
    admits: Callable[[str, Any], bool] = lambda kind, state: True
    judge: Callable[[Any, float], Result | None] | None = None  # By default, the game's result.
    ties_by: Literal["moved_at", "started_at"] = "moved_at"  # The earlier ranks higher.


class Suite(NamedTuple):
    size: int  # Puzzles in each tier.
    tiers: tuple[int, ...] = ()


def map_seed(suite_seed: str, number: int) -> str:
    """Return the seed of a suite's map of that number, in any tier."""
    return f"eval/{suite_seed}/{number}"


class Scored(NamedTuple):
    """One finished puzzle of an evaluation."""

    tier: int
    score: float
    state: Any  # None if it was never opened.


def _count_solved(scored: Sequence[Scored]) -> Json:
    return {"solved": sum(each.score > 0 for each in scored)}


@dataclass(frozen=True)
class EvalSpec:
    """How a game is evaluated."""

    top_score: int
    unseen_size: int  # The size of the unseen outcome that an interval allows for.
    suites: Mapping[str, Suite]
    bots: Mapping[str, Bot]  # Baselines, the strongest first.
    tiers: tuple[int, ...] = ()  # All that can be asked for.
    views: tuple[str, ...] = ("text",)
    takes_packs: bool = False
    maps_each: int = 1  # Where a puzzle is several maps, played in one run.
    optimum: Callable[[Any], int | None] = lambda state: None
    fatal_step: Callable[[Any], int | None] = lambda state: None
    summarise: Callable[[Sequence[Scored]], Json] = _count_solved


class DayRun(NamedTuple):
    """A run that counts in its day's report."""

    kind: str
    is_best: bool  # Of its player's that day.
    player_id: int
    reason: str | None
    state: Any


@dataclass(frozen=True)
class GameSpec:
    title: str
    versions: tuple[Game[Any, Any], ...]  # Oldest first. New puzzles get the last.
    boards: tuple[Board, ...]
    eval_spec: EvalSpec
    artist: Artist = field(default_factory=Artist)
    # The figures of a closed day's report, from a mode's puzzle and runs.
    summarise_day: Callable[[Any, Iterable[DayRun]], Json] | None = None
    # A demo player's note and actions, from the puzzle, state, kind of player, skill and dice.
    demo: Callable[[Any, Any, str, float, Dice], tuple[str | None, Sequence[str]]] | None = None
    # Whether a self-reported result follows from its own actions.
    checks_out: Callable[[Json], bool] = lambda result: True

    @property
    def rules(self) -> Game[Any, Any]:
        return self.versions[-1]

    @property
    def name(self) -> str:
        return self.rules.name
