"""Pictures of runs."""

from colosseum.errors import Refusal
from colosseum.games.sokoban import draw
from colosseum.games.sokoban.analyse import frames
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.games.sokoban.palette import HOUSE, random_palette
from colosseum.services.plays import Play


def frame_png(play: Play, frame: int | None = None) -> bytes:
    """The Sokoban board after so many actions; by default, as it stands."""
    run, actions = play.run, play.run.action_list
    if play.puzzle.game is not SOKOBAN or (frame or 0) > len(actions):
        raise Refusal("unknown_frame", f"Run {run.id} has no such picture.", 404)
    level = play.puzzle.content.level
    *_, last = frames(level, actions[:frame])
    palette = random_palette(run.seed) if run.view == "image" else HOUSE
    return draw.png(level, last.position, palette)
