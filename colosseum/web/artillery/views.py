"""Artillery as its templates see it. Arcs are worked out here, so that no physics reaches them."""

from collections.abc import Mapping, Sequence

from colosseum.games.artillery import rules
from colosseum.games.artillery.game import by_map
from colosseum.games.artillery.physics import Field, Physics, Point
from colosseum.games.artillery.rules import Shot
from colosseum.games.protocol import Json
from colosseum.services.arena import Caller
from colosseum.services.play.replays import Replay
from colosseum.web.timelines import Timeline, note_spans


def arcs(field: Field, physics: Physics, shots: Sequence[Shot]) -> list[tuple[Shot, Point]]:
    """Return each shot with the control point of its curve."""
    return [(shot, rules.bend(field, physics, shot)) for shot in shots]


def timeline(replay: Replay) -> Timeline:
    play = replay.play
    maps = by_map(play.puzzle.content, play.state.physics, play.run.action_list)
    return timeline_of_maps(maps, play.state.physics, replay.notes)


def timeline_of_maps(
    maps: Sequence[tuple[Field, Sequence[Shot]]], physics: Physics, notes: Mapping[int, str]
) -> Timeline:
    """Return a frame for each shell. The scene lists the maps, each with its first frame."""
    captions: list[str] = ["Before the first shell"]
    scene: list[Json] = []
    for number, (field, shots) in enumerate(maps, 1):
        scene.append({"field": field, "arcs": arcs(field, physics, shots), "first": len(captions)})
        which = f"Map {number}, shell" if len(maps) > 1 else "Shell"
        captions += [
            f"{which} {n}: angle {shot.angle:g}, power {shot.power:g}: "
            + shot.result.replace("_", " ")
            for n, shot in enumerate(shots, 1)
        ]
    return Timeline(
        captions, note_spans(notes, len(captions) - 1), scene, "artillery/timeline.html"
    )


def replay_values(caller: Caller, replay: Replay) -> Json:
    return {"map_scores": replay.play.state.scores}
