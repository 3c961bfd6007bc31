from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.deadends import MaybeWinnable
from colosseum.games.sokoban.distances import build_table

ROOM = [y * 7 + x for y in range(1, 5) for x in range(1, 6)]


@settings(max_examples=40)
@given(st.permutations(ROOM), st.integers(0, 6), st.integers(2, 4))
def test_no_winnable_position_is_called_dead(cells, walls, blocks):
    floor = sorted(cells[walls:])
    goals = tuple(sorted(cells[-blocks:]))
    start = Position(cells[walls], goals)
    level = Level(7, frozenset(floor), frozenset(goals), frozenset(), start)
    exact, hopeful = build_table(level).winnable(), MaybeWinnable(level)
    assert start in exact
    for boxes in combinations(floor, blocks):
        winnable = [at for cell in floor if (at := Position(cell, boxes)) in exact]
        assert all(at in hopeful for at in winnable)
        assert not (winnable and hopeful.is_dead(winnable[0], boxes))


@pytest.mark.parametrize(
    ("rows", "is_dead"),
    [
        (["BP...", ".....", "..G..", "....."], True),  # In a corner.
        (["..BP.", ".....", "..G..", "....."], True),  # Along a wall with no node.
        (["..BPG", ".....", ".....", "....."], False),
        (["GBBPG", ".....", ".....", "....."], True),  # Two along a wall.
        (["G....", ".BBP.", ".B*..", "G...G"], True),  # A square.
        ([".....", ".**P.", ".**..", "....."], False),
        (["G....", ".BBP.", ".B...", "G...G"], False),
        (["....G", ".#BP.", "..B#.", "G...."], True),  # Each holds the other.
    ],
)
def test_dead_cells_and_frozen_blocks_are_seen(rows, is_dead):
    level = Level.from_grid(["#" * 7, *(f"#{row}#" for row in rows), "#" * 7, "#" * 7])
    assert (level.start not in MaybeWinnable(level)) == is_dead
