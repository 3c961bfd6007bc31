"""An artillery run's newest shells, for those who watch it."""

from colosseum.games.artillery.game import by_map
from colosseum.phrases import phrase
from colosseum.services.play.watching import News
from colosseum.web.artillery import views
from colosseum.web.timelines import Clip


def clip(news: News, place: str) -> Clip:
    """Return the maps that the new shells were fired on; with none, the map last fired on."""
    play, state = news.replay.play, news.replay.play.state
    number = len(state.scores) + (not state.map_just_ended)
    maps = [(play.puzzle.content[number - 1], state.shots)]
    if len(news.actions) > len(state.shots):
        earlier = by_map(play.puzzle.content, state.physics, play.run.action_list)[:-1]
        while sum(len(shots) for _, shots in maps) < len(news.actions):
            maps.insert(0, earlier.pop())
    named = {str(n): each for n, each in enumerate(maps, number - len(maps) + 1)}
    return Clip(
        views.timeline_of_maps(named, state.physics, {}),
        phrase("Map %(number)s of 10 · %(score)s of 50", number=number, score=play.run.score),
    )
