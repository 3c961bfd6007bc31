"""Plays the ranked artillery run or a whole evaluation, learning the physics from its shots.

Standard library only. Settings are those of python_agent.py, which must lie beside it.
"""

import math
from statistics import median

from python_agent import call, runs, sign_in

MUZZLE_HEIGHT = 10  # From the rules.


def measure(state: dict, shot: dict) -> tuple[float, float, float]:
    """Gravity, speed for each unit of power, and push for each unit of wind, from one flight."""
    start = state["tank"]["elevation"] + MUZZLE_HEIGHT
    angle, time, impact = math.radians(shot["angle"]), shot["flight_time"], shot["impact"]
    rise = shot["apex_height"] - start
    # The fall from the apex and the rise to it together take the whole flight.
    fall = shot["apex_height"] - impact["elevation"]
    gravity = 2 * ((math.sqrt(rise) + math.sqrt(fall)) / time) ** 2
    speed = math.sqrt(2 * gravity * rise) / math.sin(angle)
    drift = impact["x"] - state["tank"]["x"] - speed * math.cos(angle) * time
    return gravity, speed / shot["power"], 2 * drift / time**2 / state["wind"]


def aim(state: dict, gravity: float, speed: float, push: float) -> tuple[float, float]:
    """The lowest arc through the target that clears the ground with room to spare."""
    tank, target, wind = state["tank"], state["target"], push * state["wind"]
    x, y = tank["x"], tank["elevation"] + MUZZLE_HEIGHT
    for tenths in range(20, 50):
        time = tenths / 10
        vx = (target["x"] - x) / time - wind * time / 2
        vy = (target["elevation"] - y) / time + gravity * time / 2
        moments = [time * step / 40 for step in range(4, 37)]
        path = [(x + (vx + wind * t / 2) * t, y + (vy - gravity * t / 2) * t) for t in moments]
        if all(height > ground(state["terrain"], across) + 25 for across, height in path):
            break
    return math.degrees(math.atan2(vy, vx)), min(100, math.hypot(vx, vy) / speed)


def ground(terrain: list[float], x: float) -> float:
    return terrain[min(max(round(x / 1000 * (len(terrain) - 1)), 0), len(terrain) - 1)]


def play(key: str, state: dict) -> dict:
    measurements = []
    while state["status"] == "playing":
        if measurements:
            angle, power = aim(state, *map(median, zip(*measurements, strict=True)))
        else:  # A high shell that lands on the map tells the most.
            angle, power = (75 if state["target"]["x"] > state["tank"]["x"] else 105), 60
        shot = call("/api/arena/fire", map="daily", api_key=key, angle=angle, power=power)
        if shot["result"] != "off_map":
            measurements.append(measure(state, shot))
        if "map_score" in shot:
            print(f"Map {state['map_number']}: {shot['map_score']}")
        state = shot["state"]
    return state


if __name__ == "__main__":
    api_key = sign_in("artillery")
    for run in runs("/api/arena/state", map="daily", api_key=api_key):
        end = play(api_key, run)
        rank = "" if "evaluation" in end else f", rank {end['promo']['standing']}"
        print(f"Total {end['total']} of 50{rank}: {end['replay_url']}")
