"""Seeded maps. Changing anything here changes the benchmark, which then needs a new version."""

from itertools import count, product
from typing import NamedTuple

from colosseum.games.artillery.bots import ARCS, hitting_aim
from colosseum.games.artillery.physics import BASE, SAMPLES, SPACING, SPREAD, Field, Physics, Point
from colosseum.games.dice import Dice

_LOWEST, _HIGHEST = 15.0, 380.0
_EXTREMES = [
    Physics(*(base * (1 + s * spread) for base, spread, s in zip(BASE, SPREAD, signs, strict=True)))
    for signs in product((-1, 1), repeat=3)
]


class Kind(NamedTuple):
    ground: str  # plain, above (the target is), below, ridge or valley
    side: str  # Of the target: left or right.
    wind: str  # head or tail


KINDS = [Kind(*kind) for kind in product(
    ("plain", "above", "below", "ridge", "valley"), ("right", "left"), ("head", "tail")
)]  # fmt: skip


def generate(seed: str, kind: Kind | None = None) -> Field:
    """Return a map that can be hit under every draw of the physics."""
    kind = kind or Dice("kind", seed).choice(KINDS)
    fields = (_draw(Dice("field", seed, attempt), kind) for attempt in count())
    return next(filter(_always_reachable, fields))


def generate_set(seed: str, size: int) -> list[Field]:
    kinds = Dice("kinds", seed).shuffled(KINDS)[:size]
    return [generate(f"{seed}/{number}", kind) for number, kind in enumerate(kinds)]


def _always_reachable(field: Field) -> bool:
    """Say whether one arc hits at every extreme. Any other draw's flight lies between those."""
    return any(all(hitting_aim(field, physics, arc) for physics in _EXTREMES) for arc in ARCS)


def _draw(dice: Dice, kind: Kind) -> Field:
    """Drawn with the target on the right, then mirrored if need be."""
    tank = dice.between(5, 16)
    target = min(tank + dice.between(24, 42), SAMPLES - 7)
    heights = _landscape(dice, kind.ground, tank, target)
    for place in (tank, target):  # Level ground to stand on.
        heights[place - 1] = heights[place + 1] = heights[place]
    wind = round(dice.uniform(1, 8), 1) * (1 if kind.wind == "tail" else -1)
    if kind.side == "left":
        heights.reverse()
        tank, target, wind = SAMPLES - 1 - tank, SAMPLES - 1 - target, -wind
    places = (Point(round(place * SPACING, 1), heights[place]) for place in (tank, target))
    return Field(tuple(heights), wind, *places)


def _landscape(dice: Dice, ground: str, tank: int, target: int) -> list[float]:
    span = target - tank
    middle = tank + span * dice.uniform(0.42, 0.58)
    base, feature = {
        "plain": (90, (middle, span, 0)),
        "above": (50, (target, span * 0.8, 150)),
        "below": (50, (tank, span * 0.8, 170)),
        "ridge": (70, (middle, span * 0.3, span * 3.4)),
        "valley": (190, (middle, span * 0.45, -140)),
    }[ground]
    hills = [(*feature[:2], feature[2] * dice.uniform(0.85, 1.15))]
    for width, height, number in ((11, 24, 6), (4, 9, 12)):
        hills += [
            (
                dice.uniform(0, SAMPLES),
                width * dice.uniform(0.7, 1.3),
                dice.uniform(-height, height),
            )
            for _ in range(number)
        ]
    heights = [float(base)] * SAMPLES
    for centre, reach, rise in hills:
        for index in range(max(0, int(centre - reach)), min(SAMPLES, int(centre + reach) + 1)):
            away = (index - centre) / reach
            bump = max(0.0, 1 - away * away)  # A polynomial, as sines differ between platforms.
            heights[index] += rise * bump * bump
    return [round(min(max(height, _LOWEST), _HIGHEST), 1) for height in heights]
