"""The ladder of difficulty: what a generated map of each tier is made of."""

from functools import partial
from typing import NamedTuple


class Heat(NamedTuple):
    """One round of the race in which a tangled tier's rooms evolve."""

    blocks: int
    families: int  # So many of the best take part.
    work: int  # For them all, in millions of positions visited.
    breadth: int = -13  # What a doubling of a room's positions is worth, in tenths of a switch.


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
    switches: int = 0  # The fewest turns to another block in any optimal solution.
    heats: tuple[Heat, ...] = ()  # A tier that has any is evolved.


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
    7: Tier(
        _span(5, 6),
        _span(100, 500),
        _span(0, 0),
        _span(24, 48),
        26,
        3.0,
        switches=25,
        heats=(Heat(4, 2, 11), Heat(5, 1, 19), Heat(6, 1, 21)),
    ),
    8: Tier(
        _span(6, 7),
        _span(150, 700),
        _span(0, 0),
        _span(24, 48),
        26,
        10.0,
        switches=35,
        heats=(
            Heat(4, 4, 22),
            Heat(5, 2, 28),
            Heat(6, 2, 40, 0),
            Heat(6, 1, 25, 12),
            Heat(7, 1, 100, 20),
        ),
    ),
}
