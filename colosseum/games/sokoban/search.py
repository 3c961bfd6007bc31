"""Breadth-first search over a level's states, a whole layer at a time in numpy."""

from collections.abc import Iterable
from math import comb

import numpy as np
from numpy.typing import NDArray

from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.states import Numbering, States

Numbers = NDArray[np.intp]

MAX_STATES = 64_000_000
MAX_STEPS = 32_000  # A mark is a 16-bit number.


class TooLarge(Exception):
    """The level is past what the search can hold."""


class Space:
    """The lookup tables that move a block, shared by the searches of one level."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.states = states = States(level)
        _check_size(states)
        self.numbering = Numbering(states)
        self.width = len(states.cells)
        # members[slot, layout] is the place of that block.
        self.members = _layouts(states)
        # To move a block, lift it out of its layout and drop it into the remainder.
        self.lifted = _remainders(states, self.members) * (states.live + 1)
        self.dropped = self._invert_lifting()
        ahead = self.places(1)
        self.strides = np.where(ahead < 0, 0, ahead - np.arange(self.width))

    def _invert_lifting(self) -> NDArray[np.int32]:
        """Return the first state of the layout of each remainder and place, or the spare row."""
        states = self.states
        dropped = np.full(_remainder_count(states) * (states.live + 1), states.count, np.int32)
        firsts = np.arange(states.layouts, dtype=np.int32) * self.width
        for remainders, places in zip(self.lifted, self.members, strict=True):
            dropped[remainders + places] = firsts
        return dropped

    def places(self, distance: int) -> Numbers:
        """Return, for each direction and place, the place that far ahead, or -1 if unsafe."""
        cells = np.array(self.states.cells, np.intp)
        place_of = np.full(self.level.size**2, -1)
        place_of[cells] = np.arange(self.width)
        offsets = np.array(list(self.level.offsets.values()))
        targets: Numbers = cells + distance * offsets[:, None]
        return place_of.take(targets, mode="clip")

    def position(self, state: int) -> Position:
        layout, player = divmod(state, self.width)
        cells = self.states.cells
        return Position(cells[player], tuple(cells[p] for p in self.members[:, layout].tolist()))


class Search:
    """Spreads from `sources` by walks and pushes, or backward in time by walks and pulls.

    A state's mark is 0 until it is reached, then its depth plus one. A state that would put the
    player on a block is marked `~slot` of that block from the outset. So one look at a neighbour
    tells a new walk from an old one, and both from a block to move.
    """

    def __init__(self, space: Space, sources: Iterable[Position], *, backward: bool) -> None:
        self.space = space
        self.marks = _blank_marks(space)
        self._block_to, self._player_to = _landings(space, backward)
        self.depth = -1
        states = [space.numbering.state(source) for source in sources]
        self._settle(self._unseen(np.array([s for s in states if s is not None], np.intp)))

    def depth_of(self, position: Position) -> int | None:
        state = self.space.numbering.state(position)
        mark = 0 if state is None else self.marks.item(state)
        return mark - 1 if mark > 0 else None

    def advance(self) -> None:
        """Replace `frontier` with the states one step further on."""
        if self.depth == MAX_STEPS:
            raise TooLarge(f"the search passed the limit of {MAX_STEPS:,} steps")
        width = self.space.width
        players = self.frontier - self.frontier // width * width  # Far quicker than numpy's %.
        beside = self.space.strides.take(players, axis=1)
        beside += self.frontier
        beside = beside.ravel()
        marks = self.marks.take(beside)
        walks = beside.compress(marks == 0)
        touches = (marks < 0).nonzero()[0]
        shifts = self._shift(beside.take(touches), ~marks.take(touches), touches // len(players))
        self._settle(np.concatenate((walks, self._unseen(shifts))))

    def _shift(self, blocks: Numbers, slots: NDArray[np.int16], directions: Numbers) -> Numbers:
        """Return the states after moving blocks, each given as the state of a player on it."""
        space = self.space
        layouts = blocks // space.width
        moves = blocks + (directions - layouts) * space.width
        remainders = space.lifted[slots, layouts]
        firsts = space.dropped.take(remainders + self._block_to.take(moves))
        return firsts + self._player_to.take(moves)

    def _unseen(self, states: Numbers) -> Numbers:
        return states.compress(self.marks.take(states) == 0)

    def _settle(self, states: Numbers) -> None:
        # Sorting brings duplicates together, and the next layer then reads memory in order.
        ordered = states.astype(np.int32)
        ordered.sort()
        is_first = np.empty(len(ordered), bool)
        is_first[:1] = True
        np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
        self.frontier: Numbers = ordered.compress(is_first).astype(np.intp)
        self.depth += 1
        self.marks[self.frontier] = self.depth + 1


def _check_size(states: States) -> None:
    # With blocks on most live cells, the remainders outnumber the states.
    needed = max(states.count, _remainder_count(states) * states.live)
    if needed > MAX_STATES:
        raise TooLarge(
            f"{states.blocks} blocks on {states.live} usable cells make more than "
            f"the limit of {MAX_STATES:,} positions"
        )


def _remainder_count(states: States) -> int:
    return comb(states.live, max(states.blocks - 1, 0))


def _layouts(states: States) -> NDArray[np.int16]:
    """Return every layout's places, one layout a column, in the order of their numbers."""
    members = np.empty((0, 1), np.int16)
    for slot in range(states.blocks):
        # The choices below a highest place are the first so many of the shorter choices.
        highest = np.array(states.span(slot), np.int16)
        counts = [comb(place, slot) for place in states.span(slot)]
        lower = np.hstack([members[:, :0], *(members[:, :count] for count in counts)])
        members = np.vstack((lower, highest.repeat(counts)))
    return members


def _remainders(states: States, members: NDArray[np.int16]) -> NDArray[np.int32]:
    """Return, for each slot and layout, the number of the layout without that block."""

    def weights(slot: int, rank: int) -> NDArray[np.int32]:
        by_place = [0] * slot + [comb(place, rank) for place in states.span(slot)]
        return np.array(by_place, np.int32).take(members[slot, :])

    remainders = np.zeros(members.shape, np.int32)
    for slot in range(1, len(members)):
        remainders[slot:] += weights(slot - 1, slot)
        remainders[:slot] += weights(slot, slot)
    return remainders


def _blank_marks(space: Space) -> NDArray[np.int16]:
    """Nothing reached yet. A spare last row, never free, takes every impossible move."""
    count = space.states.count
    marks = np.zeros(count + space.width, np.int16)
    marks[count:] = -1
    firsts = np.arange(space.states.layouts) * space.width
    for slot, places in enumerate(space.members):
        marks[firsts + places] = ~slot
    return marks


def _landings(space: Space, backward: bool) -> tuple[Numbers, Numbers]:
    """Return where block and player end up, by the player's direction and the block."""
    block, player = map(space.places, (-1, -2) if backward else (1, 0))
    possible = (block >= 0) & (block < space.states.live) & (player >= 0)
    return np.where(possible, block, space.states.live), np.where(possible, player, 0)
