"""Intervals for a suite's score, and for the difference between two players on the same maps."""

import math
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

_Z = 1.959964
_Z_WITH_POWER = _Z + 0.8416  # Finds a true difference four times in five.


class Estimate(NamedTuple):
    value: float
    margin: float  # Of a 95% interval.
    error: float  # The standard error that the sample itself shows.
    size: int

    def interval(self, lowest: float, highest: float) -> tuple[float, float]:
        return max(lowest, self.value - self.margin), min(highest, self.value + self.margin)


def estimate(samples: Iterable[tuple[int, float]], unseen_size: float) -> Estimate:
    """Return the mean of (stratum, value) samples, with strata weighed equally.

    A sample says nothing of outcomes too rare to be in it: after twenty failures its variance is
    0, and the truth is not. So the margin also allows for an unseen outcome that differs by
    `unseen_size`. For all-or-nothing results this is wider than Wilson's interval: a little
    from twenty samples up, and far with five.
    """
    strata: defaultdict[int, list[float]] = defaultdict(list)
    for stratum, value in samples:
        strata[stratum].append(value)
    groups, size = list(strata.values()), sum(map(len, strata.values()))
    spreads = (_variance(g) / len(g) if len(g) > 1 else unseen_size**2 / 4 for g in groups)
    error = math.sqrt(sum(spreads)) / len(groups)
    quantile = _student(max(1, size - len(groups)))
    unseen = quantile * unseen_size * fmean(1 / len(group) for group in groups) / len(groups)
    margin = quantile * math.hypot(error, unseen)
    return Estimate(fmean(map(fmean, groups)), margin, error, size)


def _variance(sample: list[float]) -> float:
    """Return the sample's variance. The standard library's, in exact fractions, is far slower."""
    mean = fmean(sample)
    return math.fsum((value - mean) ** 2 for value in sample) / (len(sample) - 1)


def _student(degrees: int) -> float:
    """Return the 97.5% point of Student's t, by the Cornish–Fisher series."""
    terms = (_Z, 2.372271, 2.822499, 2.555850, 1.589534)
    return sum(term / degrees**power for power, term in enumerate(terms))


def verdict(low: float, high: float) -> str:
    """Say who is better, from the interval of A's lead over B."""
    return "a" if low > 0 else "b" if high < 0 else "too_close"


def samples_to_settle(difference: Estimate) -> int | None:
    """Estimate how many would show the observed difference, if it is the true one."""
    if abs(difference.value) < 1e-9:
        return None
    gap = abs(difference.value)
    for_noise = (_Z_WITH_POWER * difference.error / gap) ** 2
    return math.ceil(difference.size * max(for_noise, difference.margin / gap))
