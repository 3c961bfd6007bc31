"""A Sokoban run: steps, the budget, taking a step back, and the ways to win and lose."""

from typing import NamedTuple, Protocol

from colosseum.errors import Refusal
from colosseum.games.protocol import PLAYING
from colosseum.games.sokoban.board import Level, Position
from colosseum.phrases import phrase

RETRACE, UNDO, RESIGN = "retrace", "undo", "resign"
SOLVED = "solved"
FATAL = ("trap", "dead_end")  # The reasons for a loss that one step is to blame for.
COUNTED_SECONDS = 100
UNPROVEN_TURNS = 1000  # With no budget, a model gets so many turns, and a bot so many steps.


class Positions(Protocol):
    def __contains__(self, position: Position, /) -> bool: ...


class State(NamedTuple):
    position: Position
    optimal: int | None  # None on an unproven level, which has no budget and no score.
    path: str = ""  # The steps that count: what is taken back leaves it.
    flawless: bool = True
    retraced: bool = False
    blocked_moves: int = 0
    status: str = PLAYING
    reason: str | None = None

    @property
    def steps(self) -> int:
        return len(self.path)

    @property
    def budget(self) -> int | None:
        return self.optimal and step_budget(self.optimal)


def step_budget(optimal: int) -> int:
    return (8 * optimal + 4) // 5  # ceil(1.6 × optimal), free of floating-point error


def seconds(state: State, elapsed: float) -> int:
    """Return the run's seconds: at least one a step, so that a batch buys no time."""
    return max(int(elapsed), state.steps)


def score(state: State, elapsed: float) -> int | None:
    if state.status != SOLVED or state.optimal is None:
        return None
    time_left = COUNTED_SECONDS - min(seconds(state, elapsed), COUNTED_SECONDS)
    return 1000 + time_left * 10 - state.steps * 2


def efficiency(state: State) -> float:
    return 100 * state.optimal / state.steps if state.optimal and state.status == SOLVED else 0.0


def move(
    level: Level, winnable: Positions, state: State, direction: str
) -> tuple[State, str | None]:
    """Return the state after one step, and what blocked it if it could not be made."""
    before = state.position
    after = level.step(before, direction)
    if after is None:
        stuck = before.player + level.offsets[direction] in before.boxes
        blocked = state._replace(blocked_moves=state.blocked_moves + 1)
        return blocked, "block_stuck" if stuck else "wall"
    status, reason = PLAYING, None
    if level.is_solved(after):
        status = SOLVED
    elif level.is_trapped(after):
        status, reason = "failed", "trap"
    elif after.boxes != before.boxes and after not in winnable:
        status, reason = "deadlock", "dead_end"
    elif state.optimal and state.steps + 1 >= step_budget(state.optimal):
        status, reason = "failed", "budget"
    path = state.path + direction
    return state._replace(position=after, path=path, status=status, reason=reason), None


def undo(level: Level, state: State) -> State:
    if not state.path:
        raise Refusal("nothing_to_retrace", phrase("No step has been made yet. Make a move first."))
    *_, position = level.trail(state.path[:-1])
    return state._replace(position=position, path=state.path[:-1], flawless=False)


def retrace(level: Level, state: State) -> State:
    if state.retraced:
        message = phrase("This run has used its one retrace. Play on, or resign.")
        raise Refusal("retrace_used", message)
    return undo(level, state)._replace(retraced=True)


def resign(state: State) -> State:
    return state._replace(status="failed", reason="resigned")
