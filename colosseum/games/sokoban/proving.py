"""What can be proven about one level of a user's file."""

from typing import NamedTuple

from colosseum.games.sokoban import solutions
from colosseum.games.sokoban.deadends import MaybeWinnable
from colosseum.games.sokoban.distances import TooLarge, solve
from colosseum.games.sokoban.levels import Entry


class Finding(NamedTuple):
    entry: Entry
    status: str  # solved, unsolvable, too_large, unproven or invalid
    solution: str | None = None
    problem: str | None = None


def prove(entry: Entry) -> Finding:
    if entry.level is None:
        return Finding(entry, "too_large" if entry.too_large else "invalid", None, entry.problem)
    try:
        solution = solve(entry.level)
    except TooLarge as error:
        return Finding(entry, "too_large", None, f"line {entry.line}: {error}")
    return _unsolvable(entry) if solution is None else Finding(entry, "solved", solution)


def without_proof(finding: Finding) -> Finding:
    """Return what can still be said of a level that is too large to search."""
    entry, level = finding.entry, finding.entry.level
    if level is None or finding.status != "too_large":
        return finding
    if level.is_solved(level.start):
        return Finding(entry, "solved", "")
    if MaybeWinnable(level).is_dead(level.start, level.start.boxes):
        return _unsolvable(entry)
    return Finding(entry, "unproven", solutions.shortest(level, entry.notes))


def _unsolvable(entry: Entry) -> Finding:
    return Finding(entry, "unsolvable", None, f"line {entry.line}: no sequence of moves wins")
