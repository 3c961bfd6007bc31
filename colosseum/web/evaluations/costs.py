"""The plot of score against cost.

Prices differ by factors of hundreds, so the scale is logarithmic. What is free stands apart at
its left, side by side.
"""

import math
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from colosseum.phrases import phrase
from colosseum.web import charts
from colosseum.web.evaluations.views import Entry

_LEFT, _RIGHT, _TOP, _BOTTOM = 36, 376, 26, 216
_FREE_STEP, _FREE_MOST = 24, 130  # The width for each free entry, and for all of them.
_MARK_WIDTH, _MARK_HEIGHT = 12, 13
_MOST_TICKS = 4


class Point(NamedTuple):
    entry: Entry
    x: float
    y: float
    low: float  # Where its interval ends.
    high: float
    mark_x: float
    mark_y: float


class CostPlot(NamedTuple):
    points: list[Point]  # Empty unless some model has both a score and a cost.
    left_out: list[Entry]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, int]]
    frame: tuple[int, int, int, int] = (_LEFT, _RIGHT, _TOP, _BOTTOM)


def plot(entries: Sequence[Entry], top_score: int) -> CostPlot | None:
    """Return the plot, or None where there are only bots, which cost nothing."""
    if all(entry.is_bot for entry in entries):
        return None
    shown = [e for e in entries if e.cost_per_map is not None and e.figures["score"] is not None]
    left_out = [entry for entry in entries if entry not in shown]
    if all(entry.is_bot for entry in shown):
        return CostPlot([], left_out, [], [])
    scale = charts.plot(1, top_score)

    def y_of(score: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * score / scale.y_max, 1)

    xs, x_ticks = _cost_axis([entry.cost_per_map or 0 for entry in shown])
    ys = [[y_of(e.figures[name]) for name in ("score", "ci_low", "ci_high")] for e in shown]
    marks = _marks([(x, y) for x, (y, _, _) in zip(xs, ys, strict=True)])
    points = [
        Point(entry, x, y, low, high, *mark)
        for entry, x, (y, low, high), mark in zip(shown, xs, ys, marks, strict=True)
    ]
    y_ticks = [(y_of(score), score) for score in range(0, scale.y_max + 1, scale.y_step)]
    return CostPlot(points, left_out, x_ticks, y_ticks)


def _cost_axis(costs: Sequence[float]) -> tuple[list[float], list[tuple[float, str]]]:
    """Return where each cost lies, and the ticks: whole powers of ten."""
    free = costs.count(0)
    free_width = min(free * _FREE_STEP, _FREE_MOST)
    free_xs = (_LEFT + free_width * (place + 0.4) / free for place in count())
    powers = [math.log10(cost) for cost in costs if cost]
    first = math.floor(min(powers, default=0))
    span = max(1, math.ceil(max(powers, default=0)) - first)
    start = _LEFT + free_width + 28

    def x_of(power: float) -> float:
        return start + (_RIGHT - 16 - start) * (power - first) / span

    ticked = range(first, first + span + 1, span // _MOST_TICKS + 1) if powers else ()
    ticks = [(round(x_of(power), 1), _power_of_ten(power)) for power in ticked]
    xs = [round(x_of(math.log10(cost)) if cost else next(free_xs), 1) for cost in costs]
    return xs, [(_LEFT + free_width / 2 - 2, phrase("free"))] * bool(free) + ticks


def _power_of_ten(power: int) -> str:
    return f"{10.0**power:.{max(0, -power)}f}" if -7 < power < 6 else f"1e{power}"


def _marks(dots: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Return the centre of each dot's mark: the nearest place that covers no dot or mark."""
    taken = list(dots)
    for x, y in dots:
        inwards = 1 if y < (_TOP + _BOTTOM) / 2 else -1
        places = (
            (x + side * _MARK_WIDTH, y + inwards * row * _MARK_HEIGHT)
            for row in count()
            for side in (1, -1)
        )
        taken.append(next(place for place in places if _is_clear(place, taken)))
    return [(round(x, 1), round(y, 1)) for x, y in taken[len(dots) :]]


def _is_clear(place: tuple[float, float], taken: Sequence[tuple[float, float]]) -> bool:
    x, y = place
    return all(abs(x - u) > _MARK_WIDTH - 1 or abs(y - v) > _MARK_HEIGHT - 1 for u, v in taken)
