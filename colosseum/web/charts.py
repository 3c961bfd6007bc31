"""Scales for the templates that draw charts."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from colosseum.phrases import phrase

WIDTH, HEIGHT = 420, 170
LEFT, RIGHT, TOP, BOTTOM = 34, 406, 12, 146


class Plot(NamedTuple):
    """Maps 0…`x_max` and 0…`y_max` onto the drawing."""

    x_max: float
    y_max: int
    y_step: int

    def x(self, value: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * value / self.x_max, 1)

    def y(self, value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / self.y_max, 1)

    def line(self, values: Sequence[float | None]) -> str:
        points = ((n, value) for n, value in enumerate(values) if value is not None)
        return " ".join(f"{self.x(n)},{self.y(value)}" for n, value in points)


def plot(x_max: float, highest: float) -> Plot:
    """Return a scale whose top is rounded up to give at most five gridlines, at round numbers."""
    steps = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
    step = next(step for step in steps if step * 5 >= highest)
    return Plot(max(x_max, 1), max(1, math.ceil(highest / step)) * step, step)


def amount(cost: float | None) -> str:
    """Return a cost with two decimals, or as many as a small one needs."""
    if cost is None:
        return phrase("unknown")
    return f"{cost:,.{max(2, 1 - math.floor(math.log10(cost)))}f}" if cost else "0"


def bins(counts: Iterable[Sequence[int]], first: int, width: int, number: int) -> list[int]:
    """Sum (value, count) pairs into `number` bins of `width`, from `first`."""
    sums: Counter[int] = Counter()
    for value, count in counts:
        sums[(value - first) // width] += count
    return [sums[index] for index in range(number)]
