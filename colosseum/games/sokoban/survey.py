"""Finds the most tangled start of many small rooms in one backward search.

A small room's own table is mostly numpy's overhead, which here the rooms share. The count of
switches rides along with each state, so no solution is traced. A survey proves nothing.
"""

from collections.abc import Sequence
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colosseum.games.sokoban.board import Position
from colosseum.games.sokoban.rooms import SIDES, Room

Words = NDArray[np.int64]

# A state is one word. From the lowest bit up, it holds the place of the block pulled last, the
# number of turns to a block, the player's place, a bit for each place with a block, and the room.
_TURNS, _PLAYER, _LAYOUT, _ROOM = 6, 14, 20, 48
_HALF = (_ROOM - _LAYOUT) // 2  # So a room may have 28 live cells, and 62 cells in all.
_PLACE, _WALL = 63, 62  # The mask of a place, and the place of every wall.
_LAYOUT_MASK = (1 << 2 * _HALF) - 1
# A record compares by turns, then by steps. Below those it holds the layout and the player.
_RECORD_STEPS, _RECORD_TURNS = _ROOM - _PLAYER, 50


class Finding(NamedTuple):
    room: Room
    start: Position
    switches: int  # Of one optimal solution from there: nearly always, of the one with fewest.
    steps: int
    reached: int

    @property
    def blocks(self) -> int:
        return len(self.room.nodes)


def survey(rooms: Sequence[Room], limits: Sequence[int]) -> tuple[list[Finding], int]:
    """Return each room's most tangled start, and the work done, in states visited or their worth.

    The rooms have equally many nodes. A search stops once it has passed its limit of states.
    """
    search = _Search(rooms, limits)
    while len(search.frontier):
        search.advance()
    records = search.records.reshape(len(rooms), -1).tolist()
    findings = list(map(_finding, rooms, records, search.reached.tolist()))
    overhead = 2000 * search.steps + 7000 * len(rooms) + len(search.seen) // 100
    return findings, overhead + sum(finding.reached for finding in findings)


class _Search:
    def __init__(self, rooms: Sequence[Room], limits: Sequence[int]) -> None:
        self._limits = np.array(limits)
        blocks = len(rooms[0].nodes)
        self._low_ranks, self._high_ranks = _ranks(blocks)
        ends = np.cumsum([0, *(comb(len(room.live), blocks) for room in rooms)])
        self._firsts = ends[:-1]
        # For each room and layout, a bit for each place where the player has stood.
        self.seen = np.zeros(ends[-1], np.int64)
        self._tabulate_moves(rooms)
        self.records = np.zeros(len(rooms) * (_PLACE + 1), np.int64)  # The best at each spot.
        self.reached = np.zeros(len(rooms), np.int64)
        self.steps = 0
        self.frontier: Words = np.concatenate([_solved(*each) for each in enumerate(rooms)])

    def _tabulate_moves(self, rooms: Sequence[Room]) -> None:
        """Fill in the tables, which go by direction and by spot: a room and a place in it."""
        ahead = np.hstack([_places_ahead(room) for room in rooms])
        behind = self._behind = ahead[[SIDES.index(-side) for side in SIDES]]
        here = np.arange(ahead.shape[1], dtype=np.int64) & _PLACE
        live = np.repeat([len(room.live) for room in rooms], _PLACE + 1)
        can_pull = (ahead != _WALL) & (behind < live) & (here < live)
        self._ahead_bit = 1 << ahead
        self._walk = (ahead - here) << _PLAYER
        self._pull_sees = np.where(can_pull, 1 << ahead | 1 << behind, 0)
        self._pull_needs = 1 << behind
        self._pull = self._walk + (((1 << here) - (1 << behind)) * can_pull << _LAYOUT) + here

    def advance(self) -> None:
        """Take note of the frontier, and replace it with the states one step further back."""
        states = self.frontier
        rooms, layouts, players, rows = self._unpack(states)
        np.add.at(self.seen, rows, 1 << players)
        self.reached += np.bincount(rooms, minlength=len(self.reached))
        spots = rooms * (_PLACE + 1) + players
        records = (states >> _TURNS & 255) << _RECORD_TURNS | self.steps << _RECORD_STEPS
        records |= states >> _PLAYER & (1 << _RECORD_STEPS) - 1
        np.maximum.at(self.records, spots, records)
        closed = self.seen.take(rows) | layouts | 1 << _WALL
        is_open = self._ahead_bit.take(spots, axis=1) & closed == 0
        walks = (self._walk.take(spots, axis=1) + states).compress(is_open.ravel())
        found = _distinct(np.concatenate((walks, self._pulls(states, layouts, spots))))
        self.frontier = found.compress((self.reached <= self._limits).take(found >> _ROOM))
        self.steps += 1

    def _pulls(self, states: Words, layouts: Words, spots: Words) -> Words:
        """Return the unseen states that a pull leads to."""
        seen = self._pull_sees.take(spots, axis=1) & layouts
        pairs = (seen == self._pull_needs.take(spots, axis=1)).ravel().nonzero()[0]
        directions = pairs // len(states)
        which = pairs - directions * len(states)
        moves = directions * self._pull.shape[1] + spots.take(which)
        before = states.take(which)
        last = before & _PLACE
        is_turn = last != self._behind.take(moves)
        after = before - last + self._pull.take(moves) + is_turn * (1 << _TURNS)
        _, _, players, rows = self._unpack(after)
        unseen: Words = after.compress(self.seen.take(rows) >> players & 1 == 0)
        return unseen

    def _unpack(self, states: Words) -> tuple[Words, Words, Words, Words]:
        """Return the states' rooms, layouts, players' places, and rows in `seen`."""
        rooms, layouts = states >> _ROOM, states >> _LAYOUT & _LAYOUT_MASK
        rows = self._firsts.take(rooms) + self._high_ranks.take(layouts >> _HALF)
        rows += self._low_ranks.take(layouts & (1 << _HALF) - 1)
        return rooms, layouts, states >> _PLAYER & _PLACE, rows


def _distinct(states: Words) -> Words:
    """Keep each position once, with its fewest turns."""
    states.sort()
    positions = states >> _PLAYER
    is_first = np.empty(len(states), bool)
    is_first[:1] = True
    np.not_equal(positions[1:], positions[:-1], out=is_first[1:])
    return states.compress(is_first)


def _places_ahead(room: Room) -> Words:
    places = {cell: place for place, cell in enumerate(room.cells)}
    ahead = np.full((len(SIDES), _PLACE + 1), _WALL, np.int64)
    ahead[:, : len(places)] = [[places.get(c + side, _WALL) for c in places] for side in SIDES]
    return ahead


def _solved(number: int, room: Room) -> Words:
    layout = sum(1 << room.cells.index(node) for node in room.nodes)
    players = [place for place, cell in enumerate(room.cells) if cell not in room.nodes]
    return np.array(players, np.int64) << _PLAYER | number << _ROOM | layout << _LAYOUT | _WALL


def _finding(room: Room, records: list[int], reached: int) -> Finding:
    record = max(records[place] for place, cell in enumerate(room.cells) if cell not in room.nodes)
    layout = record >> _LAYOUT - _PLAYER
    boxes = tuple(cell for place, cell in enumerate(room.live) if layout >> place & 1)
    start = Position(room.cells[record & _PLACE], boxes)
    turns, steps = record >> _RECORD_TURNS, record >> _RECORD_STEPS & 0xFFFF
    return Finding(room, start, max(turns - 1, 0), steps, reached)


@cache
def _ranks(blocks: int) -> tuple[Words, Words]:
    """Return what a layout's low half and its high half add to its colexicographic number."""
    halves = np.arange(1 << _HALF)
    low, high = np.zeros((2, len(halves)), np.int64)
    for bit in range(_HALF):
        is_set = halves >> bit & 1
        up_to = np.bitwise_count(halves & (2 << bit) - 1).astype(np.int64)
        above = np.bitwise_count(halves >> bit + 1).astype(np.int64)
        for ranks, place, slots in ((low, bit, up_to), (high, _HALF + bit, blocks - above)):
            weights = np.array([comb(place, slot) for slot in range(blocks + 1)])
            ranks += is_set * weights.take(slots, mode="clip")
    return low, high
