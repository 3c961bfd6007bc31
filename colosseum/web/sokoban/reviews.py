"""A run's analysis, laid over the frames of its replay.

The analysis numbers the steps that counted. The frames also hold those that were taken back.
"""

from collections.abc import Sequence
from typing import NamedTuple

from colosseum.games.protocol import Json
from colosseum.games.sokoban.analyse import Frame, frames
from colosseum.games.sokoban.board import Level
from colosseum.phrases import phrase
from colosseum.web.sokoban import scenes


class Mark(NamedTuple):
    step: int
    frame: int
    spot: scenes.Spot


class Review(NamedTuple):
    wasted: list[Mark]
    fatal: Mark | None
    frame_of: dict[int, int]  # The frame of each step that counted.
    optimal_track: list[list[scenes.Change]]  # Always as many steps in as the run is.

    def captions(self, of_run: Sequence[str]) -> list[str]:
        """Return the run's captions with its faults marked, then those of the solution's rest."""
        judged = list(of_run)
        for _, frame, _ in self.wasted:
            judged[frame] = phrase("%(step)s · ◆ wasted: it came no closer", step=of_run[frame])
        if self.fatal:
            frame = self.fatal.frame
            judged[frame] = phrase("%(step)s · ✕ fatal: no solution is left", step=of_run[frame])
        rest = len(self.optimal_track) - len(of_run)
        return judged + [phrase("The run has ended; the optimal solution goes on")] * rest


def of(level: Level, actions: Sequence[str], analysis: Json) -> Review:
    shown = list(frames(level, actions))
    frame_of = counted_steps(shown)

    def mark(step: int) -> Mark:
        return Mark(step, frame_of[step], scenes.spot(level, shown[frame_of[step]].position.player))

    fatal = analysis["fatal_step"]
    optimal = list(level.trail(analysis["optimal_solution"]))
    beside = [optimal[min(frame.steps, len(optimal) - 1)] for frame in shown]
    return Review(
        [mark(step) for step in analysis["wasted_steps"] if step != fatal],
        mark(fatal) if fatal else None,
        frame_of,
        scenes.track(level, beside + optimal[shown[-1].steps + 1 :]),
    )


def counted_steps(shown: Sequence[Frame]) -> dict[int, int]:
    """Return the frame of each step that was never taken back."""
    return {
        frame.steps: index
        for index, frame in enumerate(shown[1:], 1)
        if shown[index - 1].steps < frame.steps <= shown[-1].steps
    }
