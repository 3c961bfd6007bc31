"""Pictures of runs: single frames, animations and link previews."""

from colosseum.errors import Refusal
from colosseum.games import card
from colosseum.games.artillery import draw as range_draw
from colosseum.games.artillery.benchmark import Attempt
from colosseum.games.artillery.game import ARTILLERY, by_map
from colosseum.games.artillery.physics import BASE, Field
from colosseum.games.artillery.rules import Shot
from colosseum.games.sokoban import draw
from colosseum.games.sokoban.analyse import frames
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.games.sokoban.palette import HOUSE, Palette, random_palette
from colosseum.services.arena import Arena
from colosseum.services.play.plays import Play
from colosseum.services.play.replays import Replay

_GIF_SECONDS = 0.3


def frame_png(play: Play, frame: int | None = None) -> bytes:
    """The Sokoban board after so many actions; by default, as it stands."""
    run, actions = play.run, play.run.action_list
    if play.puzzle.game is not SOKOBAN or (frame or 0) > len(actions):
        raise Refusal("unknown_frame", f"Run {run.id} has no such picture.", 404)
    level = play.puzzle.content.level
    *_, last = frames(level, actions[:frame])
    return draw.png(level, last.position, _palette(play))


def animation(arena: Arena, replay: Replay) -> bytes:
    play, game = replay.play, replay.play.puzzle.game
    if replay.images_only:
        message = f"A visual run shows only as PNG frames until {play.run.day} closes."
        raise Refusal("sealed", message, 403)
    if game is ARTILLERY:
        return arena.jobs.run(_GIF_SECONDS, range_draw.gif, _maps(play), play.state.physics)
    if game is not SOKOBAN:
        raise Refusal("unknown_frame", f"Run {play.run.id} has no animation.", 404)
    level = play.puzzle.content.level
    positions = [frame.position for frame in frames(level, play.run.action_list)]
    return arena.jobs.run(_GIF_SECONDS, draw.gif, level, positions, _palette(play))


def preview(replay: Replay) -> bytes:
    """Shows no move of a Sokoban run, and nothing of a sealed visual map."""
    play, run = replay.play, replay.play.run
    picture, lines = None, [f"{run.steps} steps", run.reason or run.status]
    if play.puzzle.game is ARTILLERY:
        picture = range_draw.picture(*_maps(play)[0], play.state.physics)
        lines = [f"{run.score} of 50"]
    elif play.puzzle.game is SOKOBAN:
        level = play.puzzle.content.level
        picture = None if replay.images_only else draw.cropped(level, level.start, HOUSE)
        lines.append(f"optimum {play.state.optimal}")
    return card.png(f"{run.mode.capitalize()} {run.day or ''}", lines, picture)


def benchmark_preview(attempt: Attempt) -> bytes:
    picture = range_draw.picture(attempt.field, attempt.shots, BASE)
    return card.png("Artillery benchmark", [f"{attempt.score} of 5"], picture)


def benchmark_animation(arena: Arena, attempt: Attempt) -> bytes:
    return arena.jobs.run(_GIF_SECONDS, range_draw.gif, [(attempt.field, attempt.shots)], BASE)


def _maps(play: Play) -> list[tuple[Field, tuple[Shot, ...]]]:
    return by_map(play.puzzle.content, play.state.physics, play.run.action_list)


def _palette(play: Play) -> Palette:
    return random_palette(play.run.seed) if play.run.view == "image" else HOUSE
