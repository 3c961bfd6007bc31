"""Gives every position that might be winnable a number, so that a flat array can hold them all."""

import sys
from collections.abc import Iterable, Set
from math import comb
from operator import getitem

from colosseum.games.sokoban.board import Level, Position


def live_cells(safe: Set[int], goals: Iterable[int], size: int) -> set[int]:
    """Return the cells from which a lone block can be pushed to a node."""
    queue = [goal for goal in goals if goal in safe]
    live = set(queue)
    for cell in queue:
        for offset in (-size, size, -1, 1):
            pulled = cell + offset
            if pulled not in live and pulled in safe and pulled + offset in safe:
                live.add(pulled)
                queue.append(pulled)
    return live


class States:
    """A state is `layout * len(cells) + the player's place in cells`.

    A layout is a set of live cells that hold the blocks, numbered in colexicographic order.
    A block's slot is its rank within the layout.
    Traps count as walls, since no solution touches one.
    """

    def __init__(self, level: Level) -> None:
        safe = level.floor - level.traps
        live = live_cells(safe, level.goals, level.size)
        self.cells = sorted(live) + sorted(safe - live)  # So a block and the player share places.
        self.places = {cell: place for place, cell in enumerate(self.cells)}
        self.live = len(live)
        self.blocks = len(level.start.boxes)
        self.layouts = comb(self.live, self.blocks)
        self.count = self.layouts * len(self.cells)

    def span(self, slot: int) -> range:
        """Return the places that the block in that slot can have, leaving room for the others."""
        return range(slot, self.live - self.blocks + slot + 1)


class Numbering:
    """Turns a position into its state in plain Python, which for one position beats numpy."""

    def __init__(self, states: States) -> None:
        cells = states.cells
        self._places = states.places
        self._weights = [
            {cells[place]: comb(place, slot + 1) * len(cells) for place in states.span(slot)}
            for slot in range(states.blocks)
        ]

    def state(self, position: Position) -> int | None:
        """None where the player is off the safe floor or a block is off the live cells."""
        try:
            first: int = sum(map(getitem, self._weights, position.boxes))
            return first + self._places[position.player]
        except KeyError:
            return None

    @property
    def nbytes(self) -> int:
        tables = [self._places, *self._weights]
        return sum(sys.getsizeof(table) + len(table) * sys.getsizeof(1) for table in tables)
