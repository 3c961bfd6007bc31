"""One map: five shells, what each tells the player, and the score."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from colosseum.games.artillery.physics import RADIUS, Field, Physics, Point, land, launch
from colosseum.games.protocol import PLAYING, Json

SHELLS, MAPS = 5, 10
CLOSE = 3 * RADIUS


class Aim(NamedTuple):
    angle: float
    power: float

    def __str__(self) -> str:
        return f"{self.angle:g}:{self.power:g}"


class Shot(NamedTuple):
    angle: float
    power: float
    result: str
    landed: str
    x: float
    elevation: float
    miss_distance: float
    flight_time: float
    apex_height: float

    @property
    def aim(self) -> Aim:
        return Aim(self.angle, self.power)

    def report(self) -> Json:
        report = self._asdict()
        report["impact"] = {"x": report.pop("x"), "elevation": report.pop("elevation")}
        return report


def fire(field: Field, physics: Physics, aim: Aim) -> Shot:
    flight, target = launch(field, physics, *aim), field.target
    time, ending = land(field, flight)
    x, elevation = (round(value, 1) + 0.0 for value in flight.at(time))  # Adding 0.0 clears -0.0.
    if ending == "target":
        result, landed, miss = "hit", "on_target", 0.0
    else:
        dx, dy = x - target.x, elevation - target.elevation
        miss = round(math.sqrt(dx * dx + dy * dy), 1)
        result = "off_map" if ending == "edge" else "close" if miss <= CLOSE else "miss"
        landed = "long" if dx * (target.x - field.tank.x) > 0 else "short"
    timing = round(time, 2), round(flight.apex(time), 1)
    return Shot(aim.angle, aim.power, result, landed, x, elevation, miss, *timing)


def bend(field: Field, physics: Physics, shot: Shot) -> Point:
    """Return the control point of the quadratic Bézier curve that the shell flew along."""
    flight = launch(field, physics, *shot.aim)
    half = shot.flight_time / 2
    return Point(round(flight.x + flight.vx * half, 1), round(flight.y + flight.vy * half, 1))


def status(shots: Sequence[Shot]) -> str:
    if shots and shots[-1].result == "hit":
        return "hit"
    return "survived" if len(shots) >= SHELLS else PLAYING


def score(shots: Sequence[Shot]) -> int:
    return SHELLS + 1 - len(shots) if status(shots) == "hit" else 0


def shots_param(shots: Sequence[Shot]) -> str:
    return ",".join([str(shot.aim) for shot in shots]) or "none"


def observe(field: Field, shots: Sequence[Shot]) -> Json:
    return {
        "status": status(shots),
        "terrain": field.terrain,
        "wind": field.wind,
        "tank": field.tank._asdict(),
        "target": field.target._asdict() | {"radius": RADIUS},
        "shots": [shot.report() for shot in shots],
        "shots_param": shots_param(shots),
        "shots_remaining": SHELLS - len(shots),
        "score": score(shots),
    }
