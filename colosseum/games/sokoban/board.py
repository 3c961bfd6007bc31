"""The board and how pieces move on it. A cell is the number `y * size + x`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

DIRECTIONS = {"u": "up", "d": "down", "l": "left", "r": "right"}
LEGEND = {
    "#": "wall",
    ".": "floor",
    "P": "player",
    "B": "block",
    "*": "block on a node",
    "G": "power node",
    "T": "trap",
}


class Position(NamedTuple):
    player: int
    boxes: tuple[int, ...]  # Sorted, so that equal positions compare equal.


@dataclass(frozen=True)
class Level:
    """A square map whose outer ring is wall. `floor` includes the goals and the traps."""

    size: int
    floor: frozenset[int]
    goals: frozenset[int]
    traps: frozenset[int]
    start: Position

    @classmethod
    def from_grid(cls, grid: Sequence[str]) -> "Level":
        """Read rows of LEGEND's symbols, with `+` for a player who stands on a node."""

        def cells(symbols: str) -> list[int]:
            return [cell for cell, symbol in enumerate("".join(grid)) if symbol in symbols]

        return cls(
            size=len(grid),
            floor=frozenset(cells(".P+B*GT")),
            goals=frozenset(cells("G*+")),
            traps=frozenset(cells("T")),
            start=Position(cells("P+")[0], tuple(cells("B*"))),
        )

    def grid(self, position: Position, player_on_node: str = "P") -> list[str]:
        symbols = list(self._scenery)
        for box in position.boxes:
            symbols[box] = "*" if box in self.goals else "B"
        symbols[position.player] = player_on_node if position.player in self.goals else "P"
        text = "".join(symbols)
        return [text[row : row + self.size] for row in range(0, len(text), self.size)]

    @cached_property
    def _scenery(self) -> str:
        symbols = dict.fromkeys(self.floor, ".")
        symbols |= dict.fromkeys(self.goals, "G") | dict.fromkeys(self.traps, "T")
        return "".join(symbols.get(cell, "#") for cell in range(self.size**2))

    @cached_property
    def bounds(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom edges of the room with one ring of wall."""
        ys, xs = zip(*(divmod(cell, self.size) for cell in self.floor), strict=True)
        return min(xs) - 1, min(ys) - 1, max(xs) + 2, max(ys) + 2

    @cached_property
    def offsets(self) -> dict[str, int]:
        return {"u": -self.size, "d": self.size, "l": -1, "r": 1}

    def step(self, position: Position, direction: str) -> Position | None:
        """Return the position after one step, or None where a wall or a stuck block is in the way.

        Traps do not stop a step: see `is_trapped`.
        """
        offset = self.offsets[direction]
        player, boxes = position.player + offset, position.boxes
        if player not in self.floor:
            return None
        if player not in boxes:
            return Position(player, boxes)
        beyond = player + offset
        if beyond not in self.floor or beyond in boxes:
            return None
        return Position(player, tuple(sorted(beyond if box == player else box for box in boxes)))

    def trail(self, moves: str) -> Iterator[Position]:
        """Yield the start and the position after each of `moves`, in either letter case."""
        position = self.start
        yield position
        for move in moves.lower():
            position = self.step(position, move) or position
            yield position

    def is_solved(self, position: Position) -> bool:
        return self.goals.issuperset(position.boxes)

    def is_trapped(self, position: Position) -> bool:
        return position.player in self.traps or not self.traps.isdisjoint(position.boxes)
