"""Artillery in words for a model: the rules, a map, and how a shot went.

`seen` is what `observe` returns. A change here needs a new version of the evaluation's prompts.
"""

from colosseum.games.artillery.aims import LIMITS
from colosseum.games.artillery.physics import HEIGHT, MUZZLE_HEIGHT, SAMPLES, SPACING, WIDTH
from colosseum.games.artillery.rules import MAPS, SHELLS
from colosseum.games.protocol import PLAYING, Json
from colosseum.phrases import phrase

RULES = {
    "field": phrase(
        "x runs from 0 (left) to %(width)s, elevation from 0 up to %(height)s. `terrain` is"
        " %(samples)s evenly spaced elevations joined by straight lines. Shells may fly above the"
        " top.",
        width=WIDTH,
        height=HEIGHT,
        samples=SAMPLES,
    ),
    "aim": phrase(
        "angle is degrees counter-clockwise from the right: 0 fires right, 90 straight up, 180"
        " left. So for a target on your left, use an angle above 90. power is 0 to 100. Both are"
        " rounded to one decimal. A shell starts %(height)s above the tank.",
        height=MUZZLE_HEIGHT,
    ),
    "physics": phrase(
        "Gravity and wind (positive blows right) act on the shell. The wind holds for a whole map."
        " Gravity, muzzle speed and the wind's strength are not given: learn them from your shots."
        " They are the same on every map of a run."
    ),
    "feedback": phrase(
        "result is hit (within the target's radius), close (within three radii), miss or off_map."
        " landed is short, long or on_target, as seen from the tank."
    ),
    "score": phrase(
        "Five shells a map. A hit on shell 1 scores 5, on shell 2 scores 4, down to 1 on shell 5;"
        " no hit scores 0. Ten maps make 50."
    ),
}
BRIEFING = "\n".join(
    [
        "You are playing artillery on ten maps in a row. Hit each target in as few shells as you"
        " can, to score as many points as you can.",
        *RULES.values(),
    ]
)
TEXT_INSTRUCTIONS = (
    f"End each reply with one line: `FIRE:`, then the angle (0 to {LIMITS['angle']}) and the power"
    f" (0 to {LIMITS['power']}) with a comma between them."
)


def state_text(seen: Json) -> str:
    """Describe a run of ten maps as it stands."""
    if seen["status"] != PLAYING:
        return _progress(seen)
    return map_text(f"{seen['map_number']} of {MAPS}", seen) + f"\n{_progress(seen)}"


def fire_text(seen: Json, shot: Json, map_score: int | None) -> str:
    """Describe a run after a shot. One that ended a map has `map_score`, and shows the next."""
    if map_score is None:
        return f"{shot_text(shot)}\n{_progress(seen)}"
    return f"{shot_text(shot)}\nThat map scored {map_score}.\n{state_text(seen)}"


def map_text(name: str, seen: Json) -> str:
    tank, target = seen["tank"], seen["target"]
    side = "right (angle under 90)" if target["x"] > tank["x"] else "left (angle over 90)"
    return "\n".join(
        [
            f"Map {name}. Tank at {_place(tank)}. Target at {_place(target)},"
            f" radius {target['radius']}, to your {side}. Wind {seen['wind']:+g}.",
            *_terrain(seen),
            *map(shot_text, seen["shots"]),
        ]
    )


def shot_text(shot: Json) -> str:
    aim = f"Angle {shot['angle']:g}, power {shot['power']:g}:"
    flight = f"Flight {shot['flight_time']:g} s, apex {shot['apex_height']:g}."
    if shot["result"] == "hit":
        return f"{aim} HIT at {_place(shot['impact'])}. {flight}"
    return (
        f"{aim} {shot['result']}, {shot['landed']}, at {_place(shot['impact'])},"
        f" {shot['miss_distance']:g} from the target. {flight}"
    )


def _terrain(seen: Json) -> list[str]:
    points = [(index * SPACING, height) for index, height in enumerate(seen["terrain"])]
    left, right = sorted((seen["tank"]["x"], seen["target"]["x"]))
    peak, peak_x = max((height, x) for x, height in points if left <= x <= right)
    return [
        "Terrain as (x,elevation): " + " ".join(f"({x:.0f},{height:.0f})" for x, height in points),
        f"The highest ground from tank to target is at x={peak_x:.0f} elevation={peak:.0f}.",
    ]


def _progress(seen: Json) -> str:
    if seen["status"] == PLAYING:
        return f"Shells left: {seen['shots_remaining']}. Total so far {seen['total']}."
    return f"The run is over. Total {seen['total']} of {MAPS * SHELLS}."


def _place(point: Json) -> str:
    return f"x={point['x']:g} elevation={point['elevation']:g}"
