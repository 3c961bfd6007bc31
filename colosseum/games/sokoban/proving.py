"""The verdict on one level of a user's file."""

from typing import NamedTuple

from colosseum.games.sokoban.distances import TooLarge, solve
from colosseum.games.sokoban.levels import Entry


class Verdict(NamedTuple):
    entry: Entry
    status: str  # solved, unsolvable, too_large or invalid
    solution: str | None = None
    problem: str | None = None


def prove(entry: Entry) -> Verdict:
    if entry.level is None:
        return Verdict(entry, "too_large" if entry.too_large else "invalid", None, entry.problem)
    try:
        solution = solve(entry.level)
    except TooLarge as error:
        return Verdict(entry, "too_large", None, f"line {entry.line}: {error}")
    if solution is None:
        return Verdict(entry, "unsolvable", None, f"line {entry.line}: no sequence of moves wins")
    return Verdict(entry, "solved", solution)
