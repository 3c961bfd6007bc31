"""Dead ends that are certain without a search: blocks on dead cells, and frozen blocks."""

import sys
from collections.abc import Iterable, Set

from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.states import live_cells


class MaybeWinnable:
    """Holds every position that can be won, and some that cannot."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._live = live_cells(level.floor - level.traps, level.goals, level.size)

    def __contains__(self, position: Position) -> bool:
        """Judge a position just after a push, which can only have harmed blocks near the player."""
        return not self.is_dead(position, self._around(position.player))

    @property
    def nbytes(self) -> int:
        return sum(map(sys.getsizeof, (self._live, self._level.floor))) * 2

    def is_dead(self, position: Position, cells: Iterable[int]) -> bool:
        """Say whether the blocks on these cells make a win impossible."""
        boxes = set(position.boxes)
        suspects = boxes.intersection(cells)
        return not (suspects <= self._live and self._frozen(suspects, boxes) <= self._level.goals)

    def _frozen(self, suspects: Set[int], boxes: Set[int]) -> set[int]:
        """Return the blocks, among and around the suspects, of which none can be first to move."""
        stuck, queue = set(), list(suspects)
        while queue:
            box = queue.pop()
            if box in boxes and box not in stuck and not self._can_move(box, boxes):
                stuck.add(box)
                queue += self._around(box)
        queue = list(stuck)
        while queue:  # A block that can move may make way for its neighbours.
            box = queue.pop()
            if box in stuck and self._can_move(box, stuck):
                stuck.remove(box)
                queue += self._around(box)
        return stuck

    def _can_move(self, box: int, obstacles: Set[int]) -> bool:
        """Say whether it has room on two opposite sides, and a live cell on one of them."""
        ends = ({box - offset, box + offset} for offset in (1, self._level.size))
        return any(
            pair <= self._level.floor and pair.isdisjoint(obstacles) and pair & self._live
            for pair in ends
        )

    def _around(self, cell: int) -> list[int]:
        return [cell + offset for offset in self._level.offsets.values()]
