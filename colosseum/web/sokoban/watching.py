"""A Sokoban run's newest steps, for those who watch it."""

from dataclasses import replace

from colosseum.games.sokoban.analyse import Frame, frames
from colosseum.games.sokoban.board import DIRECTIONS, Level, Position
from colosseum.phrases import phrase
from colosseum.services.play.watching import News
from colosseum.web.sokoban import scenes
from colosseum.web.timelines import Clip, Timeline
from colosseum.web.vocabulary import plural


def clip(news: News, place: str) -> Clip:
    """Return the new steps. `place` is the cells of the player and the blocks before them."""
    state, level = news.replay.play.state, news.replay.play.puzzle.content.level
    shown = _onward(news, level, place) or _from_the_start(news, level)
    positions = [frame.position for frame in shown]
    scene = {"level": level, "position": positions[0], "track": scenes.track(level, positions)}
    captions = [plural(frame.steps, "step") for frame in shown]
    limits = {"optimal": state.optimal, "budget": state.budget}
    return Clip(
        Timeline(captions, [], scene, "sokoban/timeline.html"),
        phrase("Optimum %(optimal)s · budget %(budget)s", **limits) if state.optimal else "",
        "-".join(map(str, (state.position.player, *state.position.boxes))),
    )


def _onward(news: News, level: Level, place: str) -> list[Frame] | None:
    """Return the frames from the watcher's place, if plain steps lead from it to the present."""
    state = news.replay.play.state
    if not news.actions:
        return [Frame(state.position, state.steps)]
    cells = [int(cell) for cell in place.split("-") if cell.isdecimal() and len(cell) < 6]
    fits = len(level.floor.intersection(cells)) == len(cells) == len(level.start.boxes) + 1
    if not (fits and all(action in DIRECTIONS for action in news.actions)):
        return None
    begun = replace(level, start=Position(cells[0], tuple(sorted(cells[1:]))))
    trail = [frame.position for frame in frames(begun, news.actions)]
    numbered = enumerate(trail, state.steps - len(news.actions))
    return [Frame(at, steps) for steps, at in numbered] if trail[-1] == state.position else None


def _from_the_start(news: News, level: Level) -> list[Frame]:
    """Return the new frames by playing the whole run again, as taking a step back calls for."""
    return list(frames(level, news.replay.play.run.action_list))[news.first :]
