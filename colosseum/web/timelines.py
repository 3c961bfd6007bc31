"""A run as numbered frames for the replay player. Frame n is the moment after n actions."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from colosseum.games.artillery import rules
from colosseum.games.artillery.game import ARTILLERY, by_map
from colosseum.games.artillery.physics import Field, Physics
from colosseum.games.artillery.rules import Shot
from colosseum.games.protocol import Json
from colosseum.games.sokoban.analyse import frames
from colosseum.games.sokoban.board import DIRECTIONS
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.services.play.replays import Replay
from colosseum.web import scenes


class Timeline(NamedTuple):
    captions: list[str]  # One for each frame.
    notes: list[tuple[int, int, str]]  # Each with the first and last frame that it shows in.
    scene: Any = None  # Whatever the game's own template draws from.


def of(replay: Replay) -> Timeline:
    play, actions = replay.play, replay.play.run.action_list
    if play.puzzle.game is ARTILLERY:
        maps = by_map(play.puzzle.content, play.state.physics, actions)
        return of_maps(maps, play.state.physics, replay.notes)
    if play.puzzle.game is not SOKOBAN:
        return Timeline(["Start", *actions], _spans(replay.notes, len(actions)))
    level = play.puzzle.content.level
    shown = list(frames(level, actions))
    captions = [
        f"Step {frame.steps}: {DIRECTIONS[action]}" if action in DIRECTIONS else action.capitalize()
        for action, frame in zip(actions, shown[1:], strict=True)
    ]
    track = scenes.track(level, (frame.position for frame in shown))
    scene = {"level": level, "track": track, "steps": [frame.steps for frame in shown]}
    return Timeline(["Start", *captions], _spans(replay.notes, len(actions)), scene)


def of_maps(
    maps: Sequence[tuple[Field, Sequence[Shot]]], physics: Physics, notes: Mapping[int, str]
) -> Timeline:
    captions: list[str] = ["Before the first shell"]
    scene: list[Json] = []
    for number, (field, shots) in enumerate(maps, 1):
        arcs = scenes.arcs(field, physics, shots)
        scene.append(
            {"field": field, "arcs": arcs, "first": len(captions), "score": rules.score(shots)}
        )
        which = f"Map {number}, shell" if len(maps) > 1 else "Shell"
        captions += [
            f"{which} {n}: angle {shot.angle:g}, power {shot.power:g}: "
            + shot.result.replace("_", " ")
            for n, shot in enumerate(shots, 1)
        ]
    return Timeline(captions, _spans(notes, len(captions) - 1), scene)


def _spans(notes: Mapping[int, str], last: int) -> list[tuple[int, int, str]]:
    return [(start + 1, end, notes[start]) for start, end in pairwise([*sorted(notes), last])]
