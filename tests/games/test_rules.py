import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colosseum.errors import Refusal
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.distances import solve
from colosseum.games.sokoban.game import SOKOBAN, layout_of
from colosseum.games.sokoban.moves import MAX_BATCH, parse_moves

ROOM = Level.from_grid(
    [
        "#######",
        "#.....#",
        "#PB..G#",
        "#.....#",
        "#.T...#",
        "#.....#",
        "#######",
    ]
)
LAYOUT = layout_of(ROOM, solve(ROOM))
PUZZLE = SOKOBAN.load(LAYOUT, SOKOBAN.prove(LAYOUT))


def play(actions, optimal=None):
    state, blocked = SOKOBAN.start(PUZZLE, ""), None
    state = state._replace(optimal=optimal or state.optimal)
    for action in actions:
        state, blocked = SOKOBAN.apply(PUZZLE, state, action)
    return state, blocked


@pytest.mark.parametrize(
    ("moves", "status", "reason"),
    [
        ("rrr", "solved", None),
        ("udrrr", "solved", None),  # On the budget's last step.
        ("ududu", "failed", "budget"),
        ("ddr", "failed", "trap"),
        ("urdd", "failed", "trap"),  # The block goes in.
        ("dru", "deadlock", "dead_end"),  # Against a wall, in no corner.
    ],
)
def test_how_runs_end(moves, status, reason):
    state, _ = play(moves)
    assert (state.status, state.reason) == (status, reason)


def test_a_blocked_move_costs_no_step():
    state, blocked = play("l")
    assert (blocked, state.steps, state.blocked_moves) == ("wall", 0, 1)


def test_a_block_against_a_wall_is_stuck():
    level = Level.from_grid(["#####", "#PB##", "#..G#", "#...#", "#####"])
    assert rules.move(level, None, rules.State(level.start, 9), "r")[1] == "block_stuck"


def test_retrace_gives_back_the_step_and_the_push_once():
    state, _ = play(["r", rules.RETRACE])
    assert (state.position, state.steps, state.flawless) == (ROOM.start, 0, False)
    with pytest.raises(Refusal, match="one retrace"):
        play(["r", rules.RETRACE, "r", rules.RETRACE])


@pytest.mark.parametrize(("elapsed", "score"), [(0, 1964), (10.9, 1894), (5000, 994)])
def test_score_counts_at_least_a_second_a_step_and_at_most_a_hundred(elapsed, score):
    assert rules.score(play("rrr")[0], elapsed) == score


def test_the_budget_is_rounded_up():
    assert all(rules.step_budget(n) == math.ceil(round(1.6 * n, 6)) for n in range(1, 500))


@given(st.text("udlr", min_size=1), st.sampled_from([",", " ", ", ", "\n", '", "']), st.booleans())
def test_moves_read_the_same_however_they_are_written(moves, separator, shout):
    words = [{"u": "up", "d": "down", "l": "left", "r": "right"}[move] for move in moves]
    written = separator.join(words)
    assert parse_moves(written.upper() if shout else written) == moves
    assert parse_moves(words) == parse_moves(moves.upper()) == parse_moves(str(words)) == moves


@given(st.recursive(st.none() | st.text() | st.integers(), st.lists))
def test_anything_else_is_a_value_error(written):
    try:
        moves = parse_moves(written)
    except ValueError:
        return
    assert 0 < len(moves) <= MAX_BATCH and not moves.strip("udlr")
