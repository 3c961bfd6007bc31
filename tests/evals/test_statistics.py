"""The statistics against simulated players on the standard suites, whose truth is known.

A simulated Sokoban player solves a map with a chance that falls with its difficulty, which is
the map's tier plus noise of its own. Run with `-s` to see the rates.
"""

import numpy as np
import pytest

from colosseum.games.registry import GAMES
from colosseum.games.sokoban.summaries import planning_horizon
from colosseum.services.evaluations import statistics

TRIALS = 1000
TIERS = np.repeat(np.arange(1, 7), 20)


def sokoban_player(skill, slope=1.5, wasteful=True):
    def scores(chance, difficulty):
        solved = chance.random(difficulty.shape) < 1 / (1 + np.exp(slope * difficulty - skill))
        return solved * (
            chance.uniform(62.5, 130, difficulty.shape).clip(max=100) if wasteful else 100
        )

    return scores


def suites(chance, count=TRIALS):
    return TIERS - 3.5 + chance.normal(0, 0.5, (count, len(TIERS)))


def truth(player):
    chance = np.random.default_rng(0)
    return player(chance, suites(chance, 3000)).mean()


def estimates(samples, strata=TIERS, game="sokoban"):
    pairs = (zip(strata.tolist(), row, strict=True) for row in samples.tolist())
    return [statistics.estimate(each, GAMES[game].eval_spec.unseen_size) for each in pairs]


def rate(name, flags):
    print(f"{name}: {np.mean(flags):.1%}")
    return np.mean(flags)


@pytest.mark.parametrize(
    ("skill", "slope"),
    [(0, 1.5), (0, 0), (1, 8), (-5, 0), (-3.3, 0), (-2.5, 0), (4, 0), (-7, 1.5), (6, 1.5)],
)
def test_sokoban_intervals_cover_the_truth_and_stay_within_ten(skill, slope):
    chance, player = np.random.default_rng(1), sokoban_player(skill, slope, wasteful=slope > 0)
    found, true = estimates(player(chance, suites(chance))), truth(player)
    assert rate("coverage", [abs(each.value - true) <= each.margin for each in found]) >= 0.93
    assert all(0 < each.margin <= 10 for each in found)


@pytest.mark.parametrize("hit", [0.002, 0.03, 0.3, 0.9, 0.998])
def test_artillery_intervals_cover_the_truth(hit):
    chance = np.random.default_rng(2)

    def totals(count):
        luck = chance.normal(np.log(hit / (1 - hit)), 1, (count, 20, 1))  # Each run's physics.
        shells = chance.geometric(1 / (1 + np.exp(-luck)), (count, 20, 10))
        return (6 - shells).clip(min=0).sum(axis=2)

    found, true = estimates(totals(TRIALS), np.zeros(20), "artillery"), totals(3000).mean()
    assert rate("coverage", [abs(each.value - true) <= each.margin for each in found]) >= 0.93


@pytest.mark.parametrize(("maps", "epochs"), [(2, 8), (8, 3), (20, 5)])
@pytest.mark.parametrize(("skill", "slope"), [(0, 1.5), (1, 8), (-3.3, 0), (4, 0)])
def test_intervals_cover_the_truth_with_repeats_of_each_map(skill, slope, maps, epochs):
    chance, player = np.random.default_rng(5), sokoban_player(skill, slope)
    tiers = np.repeat(np.arange(1, 7), maps)
    difficulty = tiers - 3.5 + chance.normal(0, 0.5, (TRIALS, len(tiers)))
    means = np.mean([player(chance, difficulty) for _ in range(epochs)], axis=0)
    found, true = estimates(means, tiers), truth(player)
    assert rate("coverage", [abs(each.value - true) <= each.margin for each in found]) >= 0.93


def verdicts(a, b):
    chance = np.random.default_rng(3)
    maps = suites(chance)
    return np.array(
        [
            statistics.verdict(*each.interval(-100, 100))
            for each in estimates(a(chance, maps) - b(chance, maps))
        ]
    )


@pytest.mark.parametrize(("skill", "slope"), [(0, 1.5), (0, 0), (-4, 0)])
def test_equal_players_rarely_get_a_winner(skill, slope):
    player = sokoban_player(skill, slope)
    assert rate("false winners", verdicts(player, player) != "too_close") <= 0.06


# The last pair solve about half the maps of every tier, where 120 maps cannot reach 80%.
@pytest.mark.parametrize(
    ("skill", "slope", "least"),
    [(-3, 1.5, 0.8), (-0.75, 1.5, 0.8), (1.5, 1.5, 0.8), (-0.6, 1.0, 0.8), (-0.3, 0, 0.7)],
)
def test_a_gap_of_fifteen_is_found(skill, slope, least):
    weaker = sokoban_player(skill, slope)
    low, high, wanted = skill, skill + 4, truth(weaker) + 15
    for _ in range(10):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if truth(sokoban_player(middle, slope)) < wanted else (low, middle)
        )
    assert rate("gap found", verdicts(sokoban_player(low, slope), weaker) == "a") >= least


def test_tiers_weigh_equally_whatever_is_missing():
    assert statistics.estimate([(1, 100)] * 20 + [(2, 0)] * 2, 100).value == 50


def test_the_planning_horizon_is_found_only_where_the_data_can_tell():
    chance = np.random.default_rng(4)
    lengths = np.exp(chance.uniform(1, 5.3, 600)).round().astype(int).tolist()
    solved = [bool(chance.random() < 1 / (1 + (length / 25) ** 3)) for length in lengths]
    assert planning_horizon(lengths, solved) == pytest.approx(25, rel=0.15)
    assert 24 <= planning_horizon(lengths, [length < 25 for length in lengths]) <= 26
    for unclear in ([True] * 600, [False] * 600, [not each for each in solved]):
        assert planning_horizon(lengths, unclear) is None


def test_a_smaller_gap_takes_more_maps_to_settle():
    needed = [
        statistics.samples_to_settle(statistics.Estimate(gap, 10, 5, 120)) for gap in (8, 4, 0)
    ]
    assert needed == [368, 1472, None]
