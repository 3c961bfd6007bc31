"""A run as numbered frames for the replay player. Frame n is the moment after n actions."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from colosseum.phrases import phrase
from colosseum.services.play.replays import Replay
from colosseum.services.play.watching import News
from colosseum.services.runs.plays import Play
from colosseum.web.vocabulary import plural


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


class Clip(NamedTuple):
    """The frames that a watcher has yet to see: the last of a timeline, one for each new action."""

    timeline: Timeline
    standing: str = ""  # How the run stands at its end.
    place: str = ""  # Comes back with the next poll, so that the run need not be played again.


def of_actions(replay: Replay) -> Timeline:
    """Return a timeline that only names each action, as will do for any game."""
    actions = replay.play.run.action_list
    return Timeline([phrase("Start"), *actions], note_spans(replay.notes, len(actions)))


def clip_of_actions(news: News, place: str) -> Clip:
    """Return a clip that only names each action, as will do for any game."""
    count = len(news.actions) + 1
    named = news.replay.play.run.actions.rsplit(",", count)[-count:] if news.total else []
    return Clip(Timeline(named if news.first else [phrase("Start"), *named], []))


def of_pictures(address: str, first: int, last: int) -> Timeline:
    """Return a timeline of PNG frames, which gives away neither the map's text nor the moves.

    A frame's number, added to `address`, fetches it.
    """
    captions = [plural(count, "move") for count in range(first, last + 1)]
    return Timeline(captions, [], {"address": address, "first": first}, "parts/pictures.html")


def note_spans(notes: Mapping[int, str], last_frame: int) -> list[tuple[int, int, str]]:
    """Return each note with its frames: from its own action until the next note."""
    return [(start + 1, end, notes[start]) for start, end in pairwise([*sorted(notes), last_frame])]
