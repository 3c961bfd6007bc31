"""Artillery as its templates see it. Arcs are worked out here, so that no physics reaches them."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple
from urllib.parse import urlencode

from colosseum.games.artillery import rules
from colosseum.games.artillery.game import by_map, went_beyond_first_map
from colosseum.games.artillery.physics import WIDTH, Field, Physics, Point
from colosseum.games.artillery.rules import Shot
from colosseum.games.protocol import Json
from colosseum.phrases import phrase
from colosseum.services.arena import Caller
from colosseum.services.play.replays import Replay
from colosseum.services.runs.plays import Play
from colosseum.web.timelines import Timeline, note_spans
from colosseum.web.views import RunView

MARKER = 44  # The width of a shell's numbered marker where it is largest, on a phone.
_LOWEST, _HIGHEST = 2, 458  # The elevations between which a whole marker is in the drawing.
_RESULTS = {
    "hit": phrase("hit"),
    "close": phrase("close"),
    "miss": phrase("miss"),
    "off_map": phrase("off map"),
}


class Arc(NamedTuple):
    shot: Shot
    bend: Point  # The control point of its curve.
    marker: Point


def arcs(field: Field, physics: Physics, shots: Sequence[Shot]) -> list[Arc]:
    """Return each shot as it is drawn. A later shot never moves an earlier one's marker."""
    drawn: list[Arc] = []
    for shot in shots:
        taken = [field.target, field.tank, *(arc.marker for arc in drawn)]
        drawn.append(Arc(shot, rules.bend(field, physics, shot), _marker(shot, taken)))
    return drawn


def _marker(shot: Shot, taken: Sequence[Point]) -> Point:
    """Return the free place nearest to just under the impact."""
    x = min(max(round(shot.x), MARKER // 2), WIDTH - MARKER // 2)
    elevation = min(max(round(shot.elevation) - 30, _LOWEST), _HIGHEST)
    steps = range(-4 * MARKER, 4 * MARKER + 1, MARKER // 2)
    nearest_first = sorted(product(steps, steps), key=lambda step: math.hypot(*step))
    return next(
        place
        for place in (Point(x + right, elevation + up) for right, up in nearest_first)
        if MARKER / 2 <= place.x <= WIDTH - MARKER / 2
        and _LOWEST <= place.elevation <= _HIGHEST
        and all(math.dist(place, other) >= MARKER for other in taken)
    )


def address(path: str, arguments: Mapping[str, str]) -> str:
    """Return an address whose shots can still be read by eye."""
    return f"{path}?{urlencode(arguments, safe=':,')}"


def range_values(play: Play, moving_on: bool = False) -> dict[str, object]:
    """Return the map in view. One that has just ended stays until the player moves on."""
    state = play.state
    is_staying = state.map_just_ended and (play.finished or not moving_on)
    index = len(state.scores) - 1 if is_staying else state.map_index
    field, shots = play.puzzle.content[index], state.shots if is_staying else state.current_shots
    return {
        "run": RunView.of(play.run),
        "number": index + 1,
        "field": field,
        "arcs": arcs(field, state.physics, shots),
        "ended": is_staying or play.finished,
        "score": rules.score(shots),
    }


def timeline(replay: Replay) -> Timeline:
    play = replay.play
    maps = by_map(play.puzzle.content, play.state.physics, play.run.action_list)
    numbered = {str(number): each for number, each in enumerate(maps, 1)}
    return timeline_of_maps(numbered, play.state.physics, replay.notes)


def timeline_of_maps(
    maps: Mapping[str, tuple[Field, Sequence[Shot]]], physics: Physics, notes: Mapping[int, str]
) -> Timeline:
    """Return a frame for each shell. The scene lists the maps, each with its first frame."""
    captions: list[str] = [phrase("Before the first shell")]
    scene: list[Json] = []
    for name, (field, shots) in maps.items():
        drawn = arcs(field, physics, shots)
        scene.append({"name": name, "field": field, "arcs": drawn, "first": len(captions)})
        which = name if len(maps) > 1 else None
        captions += [_caption(which, number, shot) for number, shot in enumerate(shots, 1)]
    return Timeline(
        captions, note_spans(notes, len(captions) - 1), scene, "artillery/timeline.html"
    )


def _caption(map_name: str | None, number: int, shot: Shot) -> str:
    how = phrase(
        "angle %(angle)g, power %(power)g: %(result)s",
        angle=shot.angle,
        power=shot.power,
        result=_RESULTS[shot.result],
    )
    if map_name is None:
        return phrase("Shell %(number)s: %(how)s", number=number, how=how)
    return phrase("Map %(map)s, shell %(number)s: %(how)s", map=map_name, number=number, how=how)


def replay_values(caller: Caller, replay: Replay) -> Json:
    play = replay.play
    by_a_person = play.run.day is not None and play.player.kind == "human"
    is_daily_shot = by_a_person and not went_beyond_first_map(play.state)
    return {"map_scores": play.state.scores, "is_daily_shot": is_daily_shot}
