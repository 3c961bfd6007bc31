"""A shell's flight, solved exactly, so that it cannot skip through a ridge or the target."""

import math
from itertools import pairwise
from typing import NamedTuple

from colosseum.games.dice import Dice

WIDTH, HEIGHT, SAMPLES = 1000, 400, 65
SPACING = WIDTH / (SAMPLES - 1)
RADIUS = 18
MUZZLE_HEIGHT = 10
_TOUCH = 0.01  # A shell this near the target has hit it.


class Point(NamedTuple):
    x: float
    elevation: float


class Field(NamedTuple):
    terrain: tuple[float, ...]
    wind: float  # Positive blows to the right.
    tank: Point
    target: Point

    def facing(self, elevation_angle: float) -> float:
        """Return the angle that points so far above level, on the target's side."""
        return elevation_angle if self.target.x > self.tank.x else 180 - elevation_angle


class Physics(NamedTuple):
    """Hidden from players: learning it is the game."""

    gravity: float
    speed: float  # For each unit of power.
    wind_effect: float  # Acceleration for each unit of wind.


BASE = Physics(231.73, 5.8371, 4.6139)
SPREAD = Physics(0.2, 0.1, 0.2)


def draw_physics(seed: str) -> Physics:
    dice = Dice("physics", seed)
    factors = (dice.uniform(1 - spread, 1 + spread) for spread in SPREAD)
    return Physics(*(round(base * factor, 4) for base, factor in zip(BASE, factors, strict=True)))


class Flight(NamedTuple):
    x: float
    y: float
    vx: float
    vy: float
    ax: float
    ay: float

    def at(self, time: float) -> Point:
        x, y, vx, vy, ax, ay = self
        return Point(x + (vx + ax * time / 2) * time, y + (vy + ay * time / 2) * time)

    def apex(self, until: float) -> float:
        return self.at(min(until, self.vy / -self.ay)).elevation


def launch(field: Field, physics: Physics, angle: float, power: float) -> Flight:
    speed, radians = physics.speed * power, math.radians(angle)
    # Platforms differ in the last digits of a sine. All that follows is exact IEEE arithmetic.
    vx, vy = round(speed * math.cos(radians), 6), round(speed * math.sin(radians), 6)
    x, y = field.tank.x, field.tank.elevation + MUZZLE_HEIGHT
    return Flight(x, y, vx, vy, physics.wind_effect * field.wind, -physics.gravity)


def land(field: Field, flight: Flight) -> tuple[float, str]:
    """Return when the flight ends, and whether on the `target`, the `ground` or the `edge`."""
    ground, edge = _time_to_ground(field.terrain, flight), _time_to_edge(flight)
    hit = _time_to_target(field.target, flight, min(ground, edge))
    return min((hit, "target"), (ground, "ground"), (edge, "edge"))


def _time_to_ground(terrain: tuple[float, ...], flight: Flight) -> float:
    """Return when the shell lands. Its height above each stretch is a quadratic in time."""
    x, y, vx, vy, ax, ay = flight
    first, left = math.inf, -SPACING
    for low, high in pairwise(terrain):
        left += SPACING
        slope = (high - low) / SPACING
        a, b, c = ay - slope * ax, vy - slope * vx, y - low - slope * (x - left)
        discriminant = b * b - 2 * a * c
        if discriminant >= 0:
            time = (-b - math.sqrt(discriminant)) / a  # The root at which the height is falling.
            if 0 < time < first and -1e-6 <= x + (vx + ax * time / 2) * time - left <= SPACING:
                first = time
    return first


def _time_to_edge(flight: Flight) -> float:
    first = math.inf
    for gap, sign in ((flight.x, -1), (WIDTH - flight.x, 1)):
        speed, acceleration = sign * flight.vx, sign * flight.ax
        discriminant = speed * speed + 2 * acceleration * gap
        if discriminant >= 0 and (divisor := speed + math.sqrt(discriminant)) > 0:
            first = min(first, 2 * gap / divisor)
    return first


def _time_to_target(target: Point, flight: Flight, until: float) -> float:
    """Return when the shell hits. It steps by the gap at top speed, so never steps past."""
    x, y, vx, vy, ax, ay = flight
    end_vx, end_vy = vx + ax * until, vy + ay * until
    top_speed = math.sqrt(max(vx * vx + vy * vy, end_vx * end_vx + end_vy * end_vy))
    x, y, time = x - target.x, y - target.elevation, 0.0
    while time <= until:
        dx, dy = x + (vx + ax * time / 2) * time, y + (vy + ay * time / 2) * time
        gap = math.sqrt(dx * dx + dy * dy) - RADIUS
        if gap <= _TOUCH:
            return time
        time += gap / top_speed
    return math.inf
