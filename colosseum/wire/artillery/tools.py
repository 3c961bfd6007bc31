"""Artillery's tools, and their replies in words for a model to read."""

from dataclasses import replace

from colosseum.games.artillery.physics import SPACING
from colosseum.games.protocol import PLAYING, Json
from colosseum.wire.artillery import operations
from colosseum.wire.artillery.replies import DAILY
from colosseum.wire.tool import Tool, Toolbox


def rules_text(overview: Json) -> str:
    return "\n".join(
        [
            f"Artillery benchmark {overview['version']}: hit the target in the fewest shells.",
            *overview["rules"].values(),
            f"Maps: {', '.join(overview['maps'])}. For each, call arena_state, then arena_fire one"
            " shell at a time until the map ends, and keep its score and replay_url.",
        ]
    )


def state_text(state: Json) -> str:
    if state["status"] != PLAYING:
        return _next_step(state)
    tank, target = state["tank"], state["target"]
    name = f"{state['map_number']} of 10" if state["map"] == DAILY else state["map"]
    side = "right (angle under 90)" if target["x"] > tank["x"] else "left (angle over 90)"
    terrain = " ".join(f"{height:.0f}" for height in state["terrain"])
    return "\n".join(
        [
            f"Map {name}. Tank at {_place(tank)}. Target at {_place(target)},"
            f" radius {target['radius']}, to your {side}. Wind {state['wind']:+g}.",
            f"Terrain, every {SPACING:g} from x=0: {terrain}",
            *map(_shot, state["shots"]),
            _next_step(state),
        ]
    )


def fire_text(reply: Json) -> str:
    state = reply["state"]
    if "map_score" in reply:
        return f"{_shot(reply)}\nThat map scored {reply['map_score']}.\n{state_text(state)}"
    return f"{_shot(reply)}\n{_next_step(state)}"


def _shot(shot: Json) -> str:
    aim = f"Angle {shot['angle']:g}, power {shot['power']:g}:"
    flight = f"Flight {shot['flight_time']:g} s, apex {shot['apex_height']:g}."
    if shot["result"] == "hit":
        return f"{aim} HIT at {_place(shot['impact'])}. {flight}"
    return (
        f"{aim} {shot['result']}, {shot['landed']}, at {_place(shot['impact'])},"
        f" {shot['miss_distance']:g} from the target. {flight}"
    )


def _next_step(state: Json) -> str:
    replay, left = f"replay_url: {state['replay_url']}", f"Shells left: {state['shots_remaining']}."
    if state["map"] != DAILY:
        if state["status"] == PLAYING:
            return f'{left} Fire next with shots="{state["shots_param"]}".'
        return f"Map {state['map']} is over. Score {state['score']} of 5. {replay}"
    if state["status"] == PLAYING:
        return f"{left} Total so far {state['total']}."
    rank = f" Rank {standing} today." if (standing := state["promo"]["standing"]) else ""
    ending = f"The run is over. Total {state['total']} of 50.{rank} {replay}"
    return f"{ending} {state.get('replay_note', '')}".rstrip()


def _place(point: Json) -> str:
    return f"x={point['x']:g} elevation={point['elevation']:g}"


RULES = Tool(
    "arena_rules",
    "Read the rules of the artillery benchmark: coordinates, aiming, scoring and fair play."
    " Call this first.",
    operations.OVERVIEW,
    rules_text,
)
STATE = Tool(
    "arena_state",
    "Show an artillery map: tank, target, wind and terrain. Call it before a map's first shell.",
    operations.STATE,
    state_text,
)
FIRE = Tool(
    "arena_fire",
    "Fire one shell and see where it lands. One call at a time, never in parallel: use each miss"
    " to aim the next.",
    replace(operations.FIRE, handle=operations.fire_with_stated_shots),
    fire_text,
    state_text,
    also_required=("shots",),
)
TOOLBOX = Toolbox(
    "colosseum-artillery",
    "An artillery benchmark that tests learning from feedback. Call arena_rules, then play maps"
    " a01 to a10 with arena_state and arena_fire, one shell at a time. No key is needed.",
    {tool.name: tool for tool in (RULES, STATE, FIRE)},
)
