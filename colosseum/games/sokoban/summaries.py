"""Sokoban's figures for a day's report and for an evaluation's."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np

from colosseum.games.protocol import Json
from colosseum.games.sokoban.game import Map
from colosseum.games.spec import KINDS, DayRun, Scored

_DEATHS = ("trap", "dead_end", "budget")
_MARGINS = (0, 2, 5, 10, 20, 30, 45, 60)  # The step budget is 60% over.
_FEWEST_OF_EACH = 3  # Solved and unsolved maps, for a planning horizon.


def of_day(puzzle: Map, runs: Iterable[DayRun]) -> Json:
    """Count who solved the map in how many steps, and why and where runs were lost."""
    players: dict[str, set[int]] = {kind: set() for kind in KINDS}
    steps: dict[str, Counter[int]] = {kind: Counter() for kind in KINDS}
    reasons: Counter[str] = Counter()
    deaths: Counter[int] = Counter()
    for run in runs:
        players[run.kind].add(run.player_id)
        if run.is_best:
            steps[run.kind][run.state.steps] += 1
        if run.reason:
            reasons[run.reason] += 1
        if run.reason in _DEATHS:
            deaths[run.state.position.player] += 1
    sides = {
        kind: {"played": len(players[kind]), "solved": best.total(), "steps": sorted(best.items())}
        for kind, best in steps.items()
    }
    lost = {"reasons": dict(sorted(reasons.items())), "deaths": deaths.most_common()}
    return sides | lost | {"tier": puzzle.tier, "optimal": len(puzzle.solution)}


def of_evaluation(scored: Sequence[Scored]) -> Json:
    by_tier = []
    for tier in sorted({each.tier for each in scored}):
        scores = [each.score for each in scored if each.tier == tier]
        counts = {"maps": len(scores), "solved": sum(map(bool, scores))}
        by_tier.append({"tier": tier or None, **counts, "score": round(fmean(scores), 1)})
    solved = [bool(each.score) for each in scored]
    seen = [each for each in scored if each.state]
    horizon = planning_horizon([e.state.optimal for e in seen], [bool(e.score) for e in seen])
    found = {"solved": sum(solved), "by_tier": by_tier, "within": _within(scored)}
    return found | {"planning_horizon": horizon and round(horizon, 1)}


def _within(scored: Sequence[Scored]) -> list[Json]:
    """Return the per cent of maps solved within so many per cent of the optimum."""
    lengths = [(each.state.steps, each.state.optimal) for each in scored if each.score]
    return [
        {"over": over, "share": round(100 * count / len(scored), 1)}
        for over in (_MARGINS if scored else ())
        for count in [sum(100 * steps <= (100 + over) * best for steps, best in lengths)]
    ]


def planning_horizon(lengths: Sequence[int], solved: Sequence[bool]) -> float | None:
    """Return the optimal length at which half the maps are solved, by a logistic fit.

    None where the data cannot tell: too few of either outcome, or no crossing inside its range.
    """
    if min(sum(solved), len(solved) - sum(solved)) < _FEWEST_OF_EACH:
        return None
    logs, outcomes = np.log(lengths), np.array(solved, float)
    inputs = np.column_stack([np.ones_like(logs), logs - logs.mean()])
    weights, ridge = np.zeros(2), 0.01  # The ridge keeps a perfect split finite.
    for _ in range(50):
        chance = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (chance * (1 - chance)) @ inputs + ridge * np.eye(2)
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - chance) - ridge * weights)
    if weights[1] >= 0:
        return None
    crossing = logs.mean() - weights[0] / weights[1]
    return math.exp(crossing) if logs.min() <= crossing <= logs.max() else None
