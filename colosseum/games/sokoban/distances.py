"""Exact answers about a level: steps left from any position, dead ends and optimal solutions."""

import zlib
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise, repeat
from math import inf

import numpy as np

from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.search import Search, Space, TooLarge
from colosseum.games.sokoban.states import Numbering, States

__all__ = ["Table", "TooLarge", "Winnable", "build_table", "solve"]

_Neighbours = Callable[[Level, Position], Iterator[Position | None]]


class Winnable:
    """The positions from which a level can still be solved, at one bit each."""

    def __init__(self, numbering: Numbering, bits: bytes) -> None:
        self._numbering = numbering
        self._bits = bits

    def __contains__(self, position: Position) -> bool:
        state = self._numbering.state(position)
        return state is not None and self._bits[state >> 3] >> (state & 7) & 1 == 1

    @property
    def nbytes(self) -> int:
        return len(self._bits) + self._numbering.nbytes

    def to_bytes(self) -> bytes:
        return zlib.compress(self._bits, level=1)

    @classmethod
    def from_bytes(cls, level: Level, data: bytes) -> "Winnable":
        """Load it, or raise ValueError if `data` is damaged or the wrong size for `level`."""
        states = States(level)
        try:
            bits = zlib.decompress(data)
        except zlib.error as error:
            raise ValueError("the stored positions are damaged") from error
        if len(bits) != (states.count + 7) // 8:
            raise ValueError("the stored positions belong to another level")
        return cls(Numbering(states), bits)


class Table:
    """Every position's distance, in steps, from being solved."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._space = search.space

    def deepen(self, steps: float = inf) -> None:
        """Fill in the positions that take up to so many steps; by default, all."""
        search = self._search
        while len(search.frontier) and search.depth < steps:
            search.advance()

    def distance(self, position: Position) -> int | None:
        """None where the position cannot be won."""
        return self._search.depth_of(position)

    def solution(self, position: Position) -> str | None:
        """Return an optimal solution in LURD letters, with pushes in upper case."""
        if self.distance(position) is None:
            return None
        return _spell(self._space.level, _descend(self._search, position, _successors))

    def fewest_switches(self, start: Position) -> int:
        """Return the fewest turns from one block to another in any optimal solution from there."""
        level = self._space.level
        # By position and the cell of the block that was pushed last.
        layer: dict[tuple[Position, int | None], int] = {(start, None): 0}
        for left in reversed(range(self.distance(start) or 0)):
            earlier, layer = layer, {}
            for (before, last), switches in earlier.items():
                for after in _successors(level, before):
                    if after and self.distance(after) == left:
                        is_push = after.boxes != before.boxes
                        key = after, 2 * after.player - before.player if is_push else last
                        count = switches + (is_push and last not in (None, after.player))
                        layer[key] = min(count, layer.get(key, count))
        return min(layer.values())

    def onward(self, position: Position, steps: int) -> Position:
        """Return what follows on `solution`'s way from a position that takes so many steps."""
        return _step_down(self._search, position, steps, _successors)

    @property
    def nbytes(self) -> int:
        space = self._space
        return sum(
            each.nbytes for each in (self._search.marks, space.members, space.lifted, space.dropped)
        )

    def winnable(self) -> Winnable:
        reached = self._search.marks[: self._space.states.count] > 0
        return Winnable(self._space.numbering, np.packbits(reached, bitorder="little").tobytes())

    def openings(self, steps: range) -> "Openings":
        """Return the positions that take so many steps and have nothing standing on a node."""
        return Openings(self._search, steps)


class Openings:
    """A lazy list of positions, in an order that depends on the level alone."""

    def __init__(self, search: Search, steps: range) -> None:
        self._space = space = search.space
        is_node = np.array([cell in space.level.goals for cell in space.states.cells])
        layouts = np.flatnonzero(~is_node.take(space.members).any(axis=0))
        marks = search.marks.reshape(-1, space.width).take(layouts, axis=0)
        found = np.flatnonzero((marks > steps.start) & (marks <= steps.stop) & ~is_node)
        self._states = layouts[found // space.width] * space.width + found % space.width

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, index: int) -> Position:
        return self._space.position(self._states.item(index))


def build_table(level: Level, steps: float = inf) -> Table:
    """Return the level's table, as deep as `steps`. Raises TooLarge for too many positions."""
    table = Table(_search_from_the_end(Space(level)))
    table.deepen(steps)
    return table


def solve(level: Level) -> str | None:
    """Return an optimal solution in LURD letters, or None if there is none. Raises TooLarge.

    Searches from both ends until they meet, which visits a small part of the whole table.
    """
    space = Space(level)
    forward = Search(space, [level.start], backward=False)
    backward = _search_from_the_end(space)
    moved, other = forward, backward
    while len(moved.frontier):
        meetings = other.marks.take(moved.frontier).nonzero()[0]
        if len(meetings):
            middle = space.position(moved.frontier.item(meetings[0]))
            first_half = _descend(forward, middle, _predecessors)[:0:-1]
            return _spell(level, first_half + _descend(backward, middle, _successors))
        if len(other.frontier) < len(moved.frontier):
            moved, other = other, moved
        moved.advance()
    return None


def _search_from_the_end(space: Space) -> Search:
    layouts = combinations(sorted(space.level.goals), space.states.blocks)
    solved = (Position(player, boxes) for boxes in layouts for player in space.states.cells)
    return Search(space, solved, backward=True)


def _descend(search: Search, position: Position, neighbours: _Neighbours) -> list[Position]:
    """Return a shortest chain from `position` to one of the search's sources."""
    chain = [position]
    for depth in range(search.depth_of(position) or 0, 0, -1):
        chain.append(_step_down(search, chain[-1], depth, neighbours))
    return chain


def _step_down(search: Search, position: Position, depth: int, neighbours: _Neighbours) -> Position:
    for option in neighbours(search.space.level, position):
        if option and search.depth_of(option) == depth - 1:
            return option
    raise LookupError(f"{position} is not at depth {depth}")


def _successors(level: Level, position: Position) -> Iterator[Position | None]:
    return map(level.step, repeat(position), level.offsets)


def _predecessors(level: Level, position: Position) -> Iterator[Position]:
    """Yield the positions a step before, with impossible ones that no search ever reaches."""
    player, boxes = position
    for offset in level.offsets.values():
        yield Position(player - offset, boxes)
        if player + offset in boxes:
            pulled = sorted(player if box == player + offset else box for box in boxes)
            yield Position(player - offset, tuple(pulled))


def _spell(level: Level, chain: list[Position]) -> str:
    letters = {offset: letter for letter, offset in level.offsets.items()}
    moves = []
    for before, after in pairwise(chain):
        letter = letters[after.player - before.player]
        moves.append(letter if before.boxes == after.boxes else letter.upper())
    return "".join(moves)
