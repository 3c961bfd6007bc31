from hypothesis import given, settings
from hypothesis import strategies as st

from colosseum.games.dice import Dice
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.analyse import analyse, frames
from colosseum.games.sokoban.game import SOKOBAN
from tests.games.reference import shortest


@settings(max_examples=40)
@given(st.integers(1, 3), st.integers(0, 12), st.integers())
def test_analysis_and_verdicts_match_a_plain_forward_search(tier, seed, walk):
    puzzle = SOKOBAN.load(*SOKOBAN.generate({"tier": tier, "seed": str(seed)}))
    level, dice, state = puzzle.level, Dice(walk), SOKOBAN.start(puzzle, "")
    opening = list(puzzle.solution.lower()[: dice.between(0, state.optimal)])
    while state.status == "playing":
        state, _ = SOKOBAN.apply(puzzle, state, opening.pop(0) if opening else dice.choice("udlr"))

    trail = list(level.trail(state.path))
    truth = [shortest(level, position) for position in trail]
    analysis = analyse(level, puzzle.solution, state.path)
    assert analysis["distances"] == truth and None not in truth[:-1]
    closer = {n for n in range(1, len(truth)) if truth[n] is not None and truth[n] < truth[n - 1]}
    assert set(analysis["wasted_steps"]) == set(range(1, len(truth))) - closer
    if truth[-1] is None:
        assert (analysis["fatal_step"], analysis["fatal_kind"]) == (state.steps, state.reason)
        assert shortest(level, level.step(trail[-2], analysis["best_move"][0])) == truth[-2] - 1
    else:
        assert analysis["fatal_step"] is None and state.reason in (None, "budget")
        assert (analysis["over_budget_step"] is None) == (state.status == "solved")


def test_frames_show_a_step_being_taken_back():
    puzzle = SOKOBAN.load(*SOKOBAN.generate({"tier": 2, "seed": "frames"}))
    shown = list(frames(puzzle.level, [puzzle.solution[0].lower(), rules.RETRACE, rules.RESIGN]))
    assert [frame.steps for frame in shown] == [0, 1, 0, 0] and shown[0] == shown[2] != shown[1]
