"""What a game's rules must offer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from colosseum.errors import Refusal

Json = dict[str, Any]
PuzzleT = TypeVar("PuzzleT")
StateT = TypeVar("StateT", bound=tuple[Any, ...])
PLAYING = "playing"
MAX_ACTIONS_LENGTH = 100_000  # The characters of a run's actions, with a comma between each two.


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
    """One version of a one-player game's rules, over frozen states.

    A state is a NamedTuple of JSON values. An action is a short string without a comma.
    """

    name: str
    version: int
    unrecorded: tuple[str, ...] = ()  # Fields of the state that blocked actions may change.
    resignation: str | None = None  # The action that gives a run up, if there is one.
    has_analysis = False

    @abstractmethod
    def generate(self, recipe: Json) -> tuple[Json, bytes]:
        """Return a puzzle's layout and its proof, the same for the same recipe."""

    @abstractmethod
    def load(self, layout: Json, proof: bytes | None) -> PuzzleT:
        """Return the puzzle, or raise ValueError. Only `apply` may rely on the proof."""

    @abstractmethod
    def start(self, puzzle: PuzzleT, seed: str) -> StateT:
        """Return the first state. `seed` is the run's own secret, for anything hidden."""

    @abstractmethod
    def restore(self, stored: list[Any]) -> StateT:
        """Return a state from its JSON."""

    @abstractmethod
    def apply(self, puzzle: PuzzleT, state: StateT, action: str) -> tuple[StateT, str | None]:
        """Return the next state, and the reason if the action was blocked. May raise Refusal."""

    @abstractmethod
    def observe(self, puzzle: PuzzleT, state: StateT, view: str) -> Json:
        """Return all that a player may see. Nothing else of a state or puzzle may reach one."""

    @abstractmethod
    def outcome(self, state: StateT, elapsed: float) -> Outcome:
        """Say how the run stands. `elapsed` is the time from its first action to its last."""

    @abstractmethod
    def result(self, state: StateT, elapsed: float) -> Result | None:
        """Return what the run puts on a board, or None while it has earned no place."""

    def apply_all(
        self,
        puzzle: PuzzleT,
        state: StateT,
        actions: Iterable[str],
        continue_if_blocked: bool = False,
    ) -> tuple[StateT, list[str], str | None]:
        """Return the state after a batch, the actions that were made, and what blocked the last."""
        made, blocked = [], None
        for action in actions:
            state, blocked = self.apply(puzzle, state, action)
            if not blocked:
                made.append(action)
            if (blocked and not continue_if_blocked) or self.outcome(state, 0.0).status != PLAYING:
                break
        return state, made, blocked

    def points(self, state: StateT) -> float:
        """Return what the run scores in an evaluation, where time plays no part."""
        result = self.result(state, 0.0)
        return result.points if result else 0.0

    def is_proven(self, puzzle: PuzzleT) -> bool:
        """Say whether the best possible result is known. If not, a run is just solved or not."""
        return True

    def record_attempt(self, state: StateT) -> Sequence[str]:
        """Return the actions that count, if the run has solved an unproven puzzle; else none."""
        return ()

    def blocked_actions(self, state: StateT) -> int:
        """Count the actions that were blocked, and so are not among the run's."""
        return 0

    def refusal_after_end(self, state: StateT) -> Refusal | None:
        """Return the game's own words for an action that comes after the end, if it has any."""
        return None

    def details(self, puzzle: PuzzleT, state: StateT, actions: list[str], elapsed: float) -> Json:
        """Return what the API adds about a finished run, for whoever may see its moves."""
        return {}

    def analyse(self, puzzle: PuzzleT, state: StateT) -> Json:
        """Compare a finished run with the best that was possible. This may give the answer away."""
        return {}

    def prove(self, layout: Json) -> bytes:
        """Work out again whatever `apply` needs beyond the layout. May raise ValueError."""
        return b""

    def seconds_to_generate(self, recipe: Json) -> float:
        """Estimate the work of `generate`, so that a small job need not queue behind a large."""
        return 0.05

    def seconds_to_prove(self, puzzle: PuzzleT) -> float:
        """Estimate the work of `prove`, and of `analyse`."""
        return 0.0

    def memory(self, puzzle: PuzzleT) -> int:
        """Estimate the bytes that the puzzle's proof holds."""
        return 0
