"""Reference players. Each picks its next aim from the map and its shots so far."""

import math
from collections.abc import Callable, Sequence

from colosseum.games.artillery import rules
from colosseum.games.artillery.physics import MUZZLE_HEIGHT, Field, Physics
from colosseum.games.artillery.rules import Aim, Shot
from colosseum.games.protocol import PLAYING

Bot = Callable[[Field, Sequence[Shot], Physics], Aim]
ARCS = range(45, 86, 5)  # Degrees above level.


def fixed(field: Field, shots: Sequence[Shot], physics: Physics) -> Aim:
    """45° and power 70, five times."""
    return Aim(45, 70)


def bracketing(field: Field, shots: Sequence[Shot], physics: Physics) -> Aim:
    """A 50° arc toward the target, halving the power window on each short or long."""
    low = max((shot.power for shot in shots if shot.landed == "short"), default=0)
    high = min((shot.power for shot in shots if shot.landed == "long"), default=100)
    return Aim(field.facing(50), round((low + high) / 2, 1))


def solver(field: Field, shots: Sequence[Shot], physics: Physics) -> Aim:
    """Is given the hidden constants, and solves for the shot."""
    return next(aim for arc in ARCS if (aim := hitting_aim(field, physics, arc)))


BOTS: dict[str, Bot] = {"fixed": fixed, "bracketing": bracketing, "solver": solver}


def hitting_aim(field: Field, physics: Physics, arc: float) -> Aim | None:
    """The aim along `arc` that passes through the target's centre, if it gets there."""
    angle = field.facing(arc)
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    dx, dy = field.target.x - field.tank.x, field.target.elevation - field.tank.elevation
    dy -= MUZZLE_HEIGHT
    wind = physics.wind_effect * field.wind
    # Across the line of fire only gravity and wind act, which gives the time; then the speed.
    time_squared = 2 * (dx * sin - dy * cos) / (wind * sin + physics.gravity * cos)
    rise = dy + physics.gravity * time_squared / 2
    if time_squared <= 0 or rise <= 0:
        return None
    aim = Aim(angle, round(rise / (sin * math.sqrt(time_squared)) / physics.speed, 1))
    return aim if aim.power <= 100 and rules.fire(field, physics, aim).result == "hit" else None


def play(bot: Bot, field: Field, physics: Physics) -> list[Shot]:
    shots: list[Shot] = []
    while rules.status(shots) == PLAYING:
        shots.append(rules.fire(field, physics, bot(field, shots, physics)))
    return shots
