"""What can be proven about one level of a user's file."""

from typing import NamedTuple

from colosseum.games.sokoban.distances import TooLarge, solve
from colosseum.games.sokoban.levels import Entry


class Finding(NamedTuple):
    entry: Entry
    status: str  # solved, unsolvable, too_large or invalid
    solution: str | None = None
    problem: str | None = None


def prove(entry: Entry) -> Finding:
    if entry.level is None:
        return Finding(entry, "too_large" if entry.too_large else "invalid", None, entry.problem)
    try:
        solution = solve(entry.level)
    except TooLarge as error:
        return Finding(entry, "too_large", None, f"line {entry.line}: {error}")
    if solution is None:
        return Finding(entry, "unsolvable", None, f"line {entry.line}: no sequence of moves wins")
    return Finding(entry, "solved", solution)
