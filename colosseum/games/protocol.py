"""What the run service needs from a game."""

from abc import ABC, abstractmethod
from typing import Any, Generic, NamedTuple, TypeVar

Json = dict[str, Any]
PuzzleT = TypeVar("PuzzleT")
StateT = TypeVar("StateT", bound=tuple[Any, ...])
PLAYING = "playing"


class Outcome(NamedTuple):
    status: str
    reason: str | None
    steps: int
    score: int | None


class Result(NamedTuple):
    """What a run puts on its day's board."""

    sort_key: int  # Never negative. Lower ranks higher; the earlier finish breaks a tie.
    points: float  # Added up by the standings over several days.
    ratio: float  # Averaged by them; 0 for a game that has no optimum.
    figures: Json  # The game's own columns on the board.


class Game(ABC, Generic[PuzzleT, StateT]):
    """Rules over frozen states. A state is a NamedTuple of JSON values.

    An action is a short string without a comma.
    """

    name: str
    version: int
    unrecorded: tuple[str, ...] = ()  # Fields of the state that blocked actions may change.

    @abstractmethod
    def generate(self, recipe: Json) -> tuple[Json, bytes]:
        """A puzzle's layout and its proof, the same for the same recipe."""

    @abstractmethod
    def load(self, layout: Json, proof: bytes | None) -> PuzzleT:
        """Only `apply` may rely on the proof. Raises ValueError if it is damaged."""

    def prove(self, layout: Json) -> bytes:
        """Work out again whatever `apply` needs beyond the layout. May raise ValueError."""
        return b""

    def seconds_to_generate(self, recipe: Json) -> float:
        """Estimate the work of `generate`, so that a small job need not queue behind a large."""
        return 0.05

    def seconds_to_prove(self, puzzle: PuzzleT) -> float:
        """Estimate the work of `prove`."""
        return 0.0

    def memory(self, puzzle: PuzzleT) -> int:
        """About how many bytes the puzzle's proof holds."""
        return 0

    @abstractmethod
    def start(self, puzzle: PuzzleT, seed: str) -> StateT:
        """`seed` is the run's own secret, for anything hidden."""

    @abstractmethod
    def restore(self, stored: list[Any]) -> StateT:
        """A state from its JSON."""

    @abstractmethod
    def apply(self, puzzle: PuzzleT, state: StateT, action: str) -> tuple[StateT, str | None]:
        """The next state, and the reason if the action was blocked. May raise Refusal."""

    @abstractmethod
    def observe(self, puzzle: PuzzleT, state: StateT, view: str) -> Json:
        """All that a player may see. Nothing else of a state or puzzle may reach one."""

    @abstractmethod
    def outcome(self, state: StateT, elapsed: float) -> Outcome:
        """`elapsed` is the time from the run's first action to its last."""

    @abstractmethod
    def result(self, state: StateT, elapsed: float) -> Result | None:
        """None while the run has earned no place on a board."""
