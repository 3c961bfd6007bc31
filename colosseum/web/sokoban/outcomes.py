"""What a person is shown of their finished runs: this one, the day's best, and an earlier day's."""

from typing import NamedTuple

from colosseum.games.registry import BOARDS
from colosseum.services.arena import Caller
from colosseum.services.community import placings
from colosseum.services.community.placings import Placing
from colosseum.services.play import attempts, visits
from colosseum.services.ranking import results
from colosseum.services.runs.plays import Play
from colosseum.services.sokoban import practice
from colosseum.web.views import PlayerView, RunView
from colosseum.wire import links


class DayBest(NamedTuple):
    """The run that counts for a person's day."""

    run: RunView
    player: PlayerView
    placing: Placing | None  # None for a player whom the operator has taken off the boards.


def day_best(caller: Caller, play: Play) -> DayBest | None:
    """Return the player's best solve of the run's own day, if they have one."""
    if (day := play.run.day) is None:
        return None
    ended = attempts.ended_on(caller.arena, play, day)
    if (best := results.best(BOARDS[play.run.mode], ended)) is None:
        return None
    placing = placings.placing(caller.arena, play.player, play.run.mode, day)
    return DayBest(RunView.of(best.run), PlayerView.of(play.player), placing)


def earlier_run(caller: Caller, play: Play) -> RunView | None:
    """Return an earlier day's run that ended after midnight, until today's has begun."""
    run = visits.ended_overnight(caller.arena, play)
    return RunView.of(run) if run else None


def result_values(caller: Caller, play: Play) -> dict[str, object]:
    return {
        "replay_url": links.replay_url(caller, play.run),
        "next_level": practice.next_level(caller.arena, play.source),
        "is_banned": play.player.status == "banned",
    }
