"""What a stored run is worth on a board, by the rules that it was played under."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from pydantic_core import from_json

from colosseum.games.protocol import Result
from colosseum.games.registry import rules_of
from colosseum.games.spec import Board
from colosseum.store.runs import Run


class Ranked(NamedTuple):
    order: tuple[int, float]  # Lower ranks higher.
    run: Run
    result: Result


def state_of(board: Board, run: Run) -> Any:
    return rules_of(board.mode.game, run.rules_version).restore(from_json(run.state))


def of(board: Board, run: Run) -> Result | None:
    judge = board.judge or rules_of(board.mode.game, run.rules_version).result
    return judge(state_of(board, run), run.elapsed)


def admits(board: Board, kind: str, run: Run) -> bool:
    """Say whether the run is of the sort that the board ranks."""
    return kind in board.kinds and board.admits(kind, state_of(board, run))


def counts(board: Board, kind: str, run: Run) -> bool:
    return run.started_at is not None and run.mark is None and admits(board, kind, run)


def best(board: Board, runs: Iterable[Run]) -> Ranked | None:
    """Return the run that ranks highest, among those with a result and no mark."""
    ranked = (
        Ranked((result.sort_key, getattr(run, board.ties_by) or 0.0), run, result)
        for run in runs
        if run.mark is None and (result := of(board, run))
    )
    return min(ranked, key=lambda each: each.order, default=None)
