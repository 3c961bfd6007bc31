"""What a run did, step by step, against the best that was possible."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from colosseum.games.protocol import Json
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.board import DIRECTIONS, Level, Position
from colosseum.games.sokoban.distances import build_table

_table = lru_cache(maxsize=1)(build_table)  # Runs of one day's map tend to be asked for together.


class Frame(NamedTuple):
    position: Position
    steps: int


def frames(level: Level, actions: Sequence[str]) -> Iterator[Frame]:
    """Yield the start, and the board after each action, taken-back steps included."""
    trail = [level.start]
    yield Frame(level.start, 0)
    for action in actions:
        if action in DIRECTIONS:
            trail.append(level.step(trail[-1], action) or trail[-1])
        elif action != rules.RESIGN:
            trail.pop()
        yield Frame(trail[-1], len(trail) - 1)


def analyse(level: Level, solution: str, path: str) -> Json:
    """`path` is the steps that counted. Steps are numbered from 1."""
    table, trail = _table(level), list(level.trail(path))
    distances = [table.distance(position) for position in trail]
    budget = rules.step_budget(len(solution))
    changes = list(enumerate(pairwise(distances), 1))
    fatal = next((step for step, (_, left) in changes if left is None), None)
    late = (step for step, (_, left) in changes if left is not None and step + left > budget)
    analysis: Json = {
        "distances": distances,
        "wasted_steps": [step for step, (was, left) in changes if left is None or left + 1 != was],
        "fatal_step": fatal,
        "fatal_kind": None,
        "best_move": None,
        "over_budget_step": next(late, None),
        "optimal_solution": solution,
    }
    if fatal:
        better = table.solution(trail[fatal - 1])
        assert better
        analysis["fatal_kind"] = "trap" if level.is_trapped(trail[fatal]) else "dead_end"
        analysis["best_move"] = DIRECTIONS[better[0].lower()]
    return analysis
