"""The Daily Shot, with the ranked run behind it."""

from typing import NamedTuple

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.games.artillery import rules
from colosseum.games.artillery.aims import parse_aim
from colosseum.games.artillery.game import by_map, went_beyond_first_map
from colosseum.services import days
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.services.artillery import by_hand
from colosseum.services.community import placings
from colosseum.services.community.placings import Placing
from colosseum.services.runs.plays import Play
from colosseum.web import context, cookies, errors
from colosseum.web.artillery import views
from colosseum.web.templating import page
from colosseum.web.views import PlayerView, RunView
from colosseum.wire import links
from colosseum.wire.arguments import Arguments, Count, Day
from colosseum.wire.artillery.operations import Angle, Power

blueprint = Blueprint("artillery", __name__)


class DayChoice(Arguments):
    date: Day | None = None  # Of one of the visitor's own runs.


class RankedShot(Arguments):
    angle: Angle
    power: Power
    fired: Count  # With `puzzle`, what the page showed when the shot was aimed.
    puzzle: Count


class DailyShot(NamedTuple):
    """How a run's first map ended."""

    score: int
    results: list[str]
    placing: Placing | None


@blueprint.get("/arena/daily")
def daily_run() -> Response:
    caller, day = context.person_caller(), DayChoice.read(request.args).date
    chosen = by_hand.started_on(caller, day) if day else None
    play = chosen or by_hand.today(caller)
    response = _daily_page(caller, play, moving_on="next" in request.args)
    return cookies.with_cookie(response, caller) if play.player.id else response


@blueprint.post("/arena/daily")
def fire() -> Response:
    caller = context.person_caller()
    shot = RankedShot.read(context.values(context.current_request()))
    try:
        if people.visitor(caller) is people.VISITOR:
            return cookies.join_and_repeat(caller)
        aim = parse_aim(shot.angle, shot.power)
        play, message = by_hand.fire_daily(caller, aim, shot.puzzle, shot.fired), None
    except Refusal as refusal:
        play, message = by_hand.aimed_at(caller, shot.puzzle), errors.for_people(refusal)
    response = _daily_page(caller, play, message=message, flying=message is None)
    response.headers["HX-Replace-Url"] = _address(caller, play)
    return response


def _address(caller: Caller, play: Play) -> str:
    """Return where a reload finds the run."""
    is_today = play.run.day == days.calendar(caller.arena).today
    return "/arena/daily" if is_today else f"/arena/daily?date={play.run.day}"


def _daily_page(caller: Caller, play: Play, moving_on: bool = False, **extra: object) -> Response:
    return page(
        "artillery/daily.html",
        player=PlayerView.of(play.player),
        banned=play.player.status == "banned",
        puzzle_id=play.puzzle.id,
        map_scores=play.state.scores,
        daily_shot=_daily_shot(caller, play),
        placing=_placing(caller, play, "artillery") if play.finished else None,
        left_behind=None if play.run.steps else _left_behind(caller),
        address=_address(caller, play),
        replay_url=links.replay_url(caller, play.run),
        calendar=days.calendar(caller.arena),
        **views.range_values(play, moving_on),
        **extra,
    )


def _daily_shot(caller: Caller, play: Play) -> DailyShot | None:
    if not play.state.first_map:
        return None
    actions = play.run.action_list[: play.state.first_map[0]]
    [(_, shots)] = by_map(play.puzzle.content, play.state.physics, actions)
    results = [shot.result for shot in shots]
    return DailyShot(rules.score(shots), results, _placing(caller, play, "shot"))


def _placing(caller: Caller, play: Play, board: str) -> Placing | None:
    assert play.run.day
    return placings.placing(caller.arena, play.player, board, play.run.day)


def _left_behind(caller: Caller) -> RunView | None:
    """Return yesterday's run if it stopped midway. A Daily Shot alone is complete."""
    play = by_hand.yesterday(caller)
    if play is None or play.state.finished:
        return None
    is_midway = not play.state.first_map or went_beyond_first_map(play.state)
    return RunView.of(play.run) if is_midway else None
