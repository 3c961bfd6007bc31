"""A map and its shots as a picture."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from colosseum.games import card
from colosseum.games.artillery import rules
from colosseum.games.artillery.physics import RADIUS, SPACING, Field, Physics, Point, launch
from colosseum.games.artillery.rules import Shot

_SCALE, SIZE, _HORIZON = 0.64, (640, 320), 480
_COLOURS = "dfeaf0 b8925f 2a211b a63d1f 2554be ffffff 7d8794"
_SKY, _GROUND, _INK, _TARGET, _TANK, _WHITE, _OLD_ARC = range(7)
_STAGES = 6  # Frames for one shell's flight.


def picture(
    field: Field, shots: Sequence[Shot], physics: Physics, last_flown: float = 1.0
) -> Image.Image:
    image = Image.new("P", SIZE, _SKY)
    image.putpalette(bytes.fromhex(_COLOURS))
    pen = ImageDraw.Draw(image)
    skyline = [_pixel(Point(n * SPACING, height)) for n, height in enumerate(field.terrain)]
    pen.polygon([(0, SIZE[1]), *skyline, SIZE], _GROUND)
    pen.circle(_pixel(field.target), RADIUS * _SCALE, _WHITE, _TARGET, width=5)
    x, y = _pixel(field.tank)
    pen.rounded_rectangle((x - 12, y - 9, x + 12, y + 1), 4, _TANK)
    angle = math.radians(shots[-1].angle if shots else field.facing(50))
    pen.line([(x, y - 6), (x + 19 * math.cos(angle), y - 6 - 19 * math.sin(angle))], _TANK, width=4)
    for number, shot in enumerate(shots, 1):
        flight, is_last = launch(field, physics, *shot.aim), number == len(shots)
        time = shot.flight_time * (last_flown if is_last else 1)
        arc = [_pixel(flight.at(time * step / 40)) for step in range(41)]
        pen.line(arc, _INK if is_last else _OLD_ARC, width=2)
        pen.circle(arc[-1], 4, _INK)
    caption = f"wind {field.wind:+g}   shell {len(shots)}"
    if last_flown == 1 and shots:
        caption += f"   {shots[-1].result.replace('_', ' ')}   score {rules.score(shots)}"
    pen.text((12, 8), caption, _INK, ImageFont.load_default(18))
    return image


def gif(maps: Sequence[tuple[Field, Sequence[Shot]]], physics: Physics) -> bytes:
    def frames() -> Iterator[Image.Image]:
        for field, shots in maps:
            yield picture(field, [], physics)
            for fired in range(1, len(shots) + 1):
                for stage in range(1, _STAGES + 1):
                    frame = picture(field, shots[:fired], physics, stage / _STAGES)
                    yield from [frame] * (4 if stage == _STAGES else 1)

    return card.gif(map(np.asarray, frames()), _paint, 140)


def _paint(pixels: card.Scene) -> Image.Image:
    image = Image.fromarray(pixels)
    image.putpalette(bytes.fromhex(_COLOURS))
    return image


def _pixel(point: Point) -> tuple[float, float]:
    return point.x * _SCALE, (_HORIZON - point.elevation) * _SCALE
