"""The ladder of difficulty: what a generated map of each tier is made of."""

from functools import partial
from typing import NamedTuple


class Tier(NamedTuple):
    blocks: range
    steps: range  # Of an optimal solution.
    traps: range
    floor: range  # Cells that are safe to stand on.
    max_live: int  # Cells from which a block can reach a node. The cost of the proof hangs on it.
    seconds: float  # About how long a map takes to make.
    max_stray: int = 2  # Floor further than this from the optimal route is filler.
    beats_greed: bool = False
    order_matters: bool = False
    switches: int = 0  # The fewest in its solution. A tier that has any is evolved for `seconds`.


def _span(low: int, high: int) -> range:
    return range(low, high + 1)


_hard_tier = partial(Tier, beats_greed=True, order_matters=True)

# Changing a number here changes that tier's map for every seed.
TIERS: dict[int, Tier] = {
    1: Tier(_span(1, 1), _span(3, 8), _span(0, 0), _span(16, 24), 24, 0.002, max_stray=3),
    2: Tier(_span(1, 2), _span(9, 15), _span(0, 0), _span(20, 30), 30, 0.004),
    3: Tier(_span(2, 2), _span(16, 30), _span(1, 2), _span(28, 42), 32, 0.03, beats_greed=True),
    4: _hard_tier(_span(3, 3), _span(31, 50), _span(2, 3), _span(36, 52), 34, 0.03),
    5: _hard_tier(_span(4, 4), _span(51, 100), _span(2, 4), _span(44, 60), 32, 0.04),
    6: _hard_tier(_span(5, 5), _span(101, 200), _span(3, 4), _span(50, 66), 30, 0.25),
    7: Tier(_span(5, 6), _span(60, 500), _span(0, 0), _span(28, 48), 22, 2.2, switches=25),
    8: Tier(_span(6, 6), _span(90, 700), _span(0, 0), _span(28, 50), 22, 8.0, switches=35),
}
