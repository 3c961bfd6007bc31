"""Colours for drawn boards."""

import colorsys
from itertools import count
from typing import NamedTuple

from colosseum.games.dice import Dice

Colour = tuple[int, int, int]
MIN_CONTRAST = 4.5  # Of every piece against the floor: WCAG's level for text.


class Palette(NamedTuple):
    floor: Colour
    line: Colour
    wall: Colour
    node: Colour
    block: Colour
    player: Colour
    trap: Colour


HOUSE = Palette(
    (247, 239, 222), (230, 218, 194), (74, 62, 52), (13, 122, 110), (178, 104, 16), (37, 84, 190),
    (190, 40, 40),
)  # fmt: skip


def random_palette(seed: str) -> Palette:
    """Colour carries no meaning from one run to the next, so a player must read the shapes."""
    dice = Dice("palette", seed)
    dark, hue = dice.random() < 0.5, dice.random()
    lightness = dice.uniform(0.06, 0.12) if dark else dice.uniform(0.88, 0.95)
    floor, line = (_colour(hue, lightness + (0.1 if dark else -0.1) * n, 0.4) for n in (0, 1))
    first_hue = dice.random()
    wall_hue, *hues = dice.shuffled(first_hue + fifth / 5 for fifth in range(5))
    pieces = (_standing_out(hue, 0.85, floor, dark) for hue in hues)
    return Palette(floor, line, _standing_out(wall_hue, 0.2, floor, dark), *pieces)


def contrast(first: Colour, second: Colour) -> float:
    low, high = sorted((_luminance(first), _luminance(second)))
    return (high + 0.05) / (low + 0.05)


def _standing_out(hue: float, saturation: float, floor: Colour, dark: bool) -> Colour:
    shades = (_colour(hue, 0.5 + (0.02 if dark else -0.02) * n, saturation) for n in count())
    return next(shade for shade in shades if contrast(shade, floor) >= MIN_CONTRAST)


def _colour(hue: float, lightness: float, saturation: float) -> Colour:
    red, green, blue = colorsys.hls_to_rgb(hue % 1, lightness, saturation)
    return round(red * 255), round(green * 255), round(blue * 255)


def _luminance(colour: Colour) -> float:
    linear = (v / 3294.6 if v <= 10 else ((v / 255 + 0.055) / 1.055) ** 2.4 for v in colour)
    return float(sum(w * v for w, v in zip((0.2126, 0.7152, 0.0722), linear, strict=True)))
