"""A run as numbered frames for the replay player. Frame n is the moment after n actions."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from colosseum.services.play.replays import Replay
from colosseum.services.runs.plays import Play


class Timeline(NamedTuple):
    captions: list[str]  # One for each frame.
    notes: list[tuple[int, int, str]]  # Each with the first and last frame that it shows in.
    scene: object = None  # Whatever `template` draws from.
    template: str = "parts/timeline.html"  # Draws the frames and the controls.

    def stopped_by(self, cause: str | None, play: Play) -> "Timeline":
        """Return it with the cause, if any, in place of a resignation that was not the player's."""
        if not cause or play.run.action_list[-1:] != [play.puzzle.game.resignation]:
            return self
        return self._replace(captions=[*self.captions[:-1], cause])


def of_actions(replay: Replay) -> Timeline:
    """Return a timeline that only names each action, as will do for any game."""
    actions = replay.play.run.action_list
    return Timeline(["Start", *actions], note_spans(replay.notes, len(actions)))


def note_spans(notes: Mapping[int, str], last_frame: int) -> list[tuple[int, int, str]]:
    """Return each note with its frames: from its own action until the next note."""
    return [(start + 1, end, notes[start]) for start, end in pairwise([*sorted(notes), last_frame])]
