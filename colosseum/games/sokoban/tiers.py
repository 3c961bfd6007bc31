"""The ladder of difficulty: what a generated map of each tier is made of."""

from typing import NamedTuple


class Tier(NamedTuple):
    blocks: range
    steps: range  # Of an optimal solution.
    traps: range
    floor: range  # Cells that are safe to stand on.
    max_live: int  # Cells from which a block can reach a node. The cost of the proof hangs on it.
    beats_greed: bool = False
    order_matters: bool = False


def _span(low: int, high: int) -> range:
    return range(low, high + 1)


TIERS: dict[int, Tier] = {
    1: Tier(_span(1, 1), _span(3, 8), _span(0, 0), _span(12, 20), 20),
    2: Tier(_span(1, 2), _span(9, 15), _span(0, 0), _span(18, 28), 28),
    3: Tier(_span(2, 2), _span(16, 30), _span(1, 2), _span(26, 38), 30, True),
    4: Tier(_span(3, 3), _span(31, 50), _span(2, 3), _span(34, 46), 30, True, True),
    5: Tier(_span(4, 4), _span(51, 100), _span(2, 4), _span(40, 54), 30, True, True),
    6: Tier(_span(5, 5), _span(101, 200), _span(3, 4), _span(46, 62), 30, True, True),
}
