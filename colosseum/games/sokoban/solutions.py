"""The solutions that a level file gives, which count only once they have been replayed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from colosseum.games.protocol import MAX_ACTIONS_LENGTH
from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.runlength import expand

MAX_STEPS = MAX_ACTIONS_LENGTH // 2  # What a run has room for, at a letter and a comma each.
_MOST_TRIED = 20  # For one level.
_MOVES = re.compile(r"[;/\s]*+(.*[:=])?+([lurd0-9()\s]++)", re.IGNORECASE)


def shortest(level: Level, notes: Iterable[str]) -> str | None:
    """Return the shortest solution in the lines around a board, in lower case, or None."""
    tried = (winning_part(level, moves) for moves in islice(_routes(notes), _MOST_TRIED))
    return min(filter(None, tried), key=len, default=None)


def winning_part(level: Level, moves: str) -> str | None:
    """Return the moves up to the one that wins. None if none does, or one is blocked."""
    position = level.start
    for count, move in enumerate(moves, 1):
        if (after := level.step(position, move)) is None or level.is_trapped(after):
            return None
        if level.is_solved(position := after):
            return moves[:count]
    return None


def _routes(notes: Iterable[str]) -> Iterator[str]:
    """Yield each stretch of LURD lines. The first line may have a label, as in `Solution: rR`."""
    lines: list[str] = []
    for line in (*notes, ""):
        match = _MOVES.fullmatch(line)
        label, moves = match.groups() if match else (None, "")
        is_moves = moves.strip("0123456789 \t")  # A bare number is a title or a count.
        if lines and (label or not is_moves):
            with suppress(ValueError, OverflowError):
                yield expand("".join("".join(lines).lower().split()), MAX_STEPS)
            lines = []
        if is_moves:
            lines.append(moves)
