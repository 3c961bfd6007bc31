"""Artillery for people: the Daily Shot with the ranked run behind it, and free play."""

import secrets

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.games.artillery import benchmark, rules
from colosseum.games.artillery.aims import parse_aim
from colosseum.games.artillery.physics import BASE
from colosseum.games.artillery.spec import RANKED
from colosseum.services import days
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.services.artillery import daily
from colosseum.services.community import placings
from colosseum.services.play import actions, visits
from colosseum.services.runs.plays import Play
from colosseum.web import context, cookies
from colosseum.web.artillery import views
from colosseum.web.templating import here, page
from colosseum.web.views import PlayerView, RunView
from colosseum.wire import links
from colosseum.wire.arguments import Arguments, Count
from colosseum.wire.artillery.operations import Angle, MapArguments, Power
from colosseum.wire.artillery.replies import replay_path

blueprint = Blueprint("artillery", __name__)
MOVED_ON = "The run had moved on, so that shell was not fired. Aim again."


class RankedShot(Arguments):
    angle: Angle
    power: Power
    fired: Count  # With `puzzle`, what the page showed when the shot was aimed.
    puzzle: Count


@blueprint.get("/arena/daily")
def daily_run() -> Response:
    caller = context.person_caller()
    play = visits.today(caller, RANKED)
    response = _daily_page(caller, play, moving_on="next" in request.args)
    return cookies.with_cookie(response, caller) if play.player.id else response


@blueprint.post("/arena/daily")
def fire() -> Response:
    caller, shot = (
        context.person_caller(),
        RankedShot.read(context.values(context.current_request())),
    )
    try:
        if people.visitor(caller) is people.VISITOR:
            return cookies.join_and_repeat(caller)
        aim, play = parse_aim(shot.angle, shot.power), daily.state(caller, None)
        if play.puzzle.id != shot.puzzle:
            raise actions.Stale(play)
        move = daily.fire(caller, aim, play.run.id, None, shot.fired)
        return _daily_page(caller, move.play, flying=True)
    except actions.Stale:
        message = MOVED_ON
    except Refusal as refusal:
        message = refusal.message
    return _daily_page(caller, visits.today(caller, RANKED), message=message)


def _daily_page(caller: Caller, play: Play, moving_on: bool = False, **extra: object) -> Response:
    state, values, placing = play.state, range_values(play, moving_on), None
    if values["ended"] and (values["number"] == 1 or state.finished) and play.run.day:
        board = "artillery" if state.finished else "shot"
        placing = placings.placing(caller.arena, play.player, board, play.run.day)
    return page(
        "artillery/daily.html",
        player=PlayerView.of(play.player),
        puzzle_id=play.puzzle.id,
        finished=state.finished,
        map_scores=state.scores,
        placing=placing,
        replay_url=links.replay_url(caller, play.run),
        calendar=days.calendar(caller.arena),
        **values,
        **extra,
    )


def range_values(play: Play, moving_on: bool = False) -> dict[str, object]:
    """Return the map in view. One that has just ended stays until the player moves on."""
    state = play.state
    is_staying = state.map_just_ended and (play.finished or not moving_on)
    index = len(state.scores) - 1 if is_staying else state.map_index
    field, shots = play.puzzle.content[index], state.shots if is_staying else state.current_shots
    return {
        "run": RunView.of(play.run),
        "number": index + 1,
        "field": field,
        "arcs": views.arcs(field, state.physics, shots),
        "ended": is_staying or play.finished,
        "score": rules.score(shots),
    }


@blueprint.get("/arena/play")
def free_play() -> Response:
    """Play a benchmark map. The address holds the shots, so a reload or a link keeps them."""
    query = request.args
    fired = [parse_aim(query.get("angle"), query.get("power"))] if "angle" in query else []
    attempt = MapArguments.read({"map": "a01"} | query.to_dict()).attempt(*fired)
    shots = rules.shots_param(attempt.shots)
    response = page(
        "artillery/play.html",
        attempt=attempt,
        field=attempt.field,
        arcs=views.arcs(attempt.field, BASE, attempt.shots),
        ended=rules.status(attempt.shots) != "playing",
        score=attempt.score,
        flying=bool(fired),
        shots_param=shots,
        maps=list(benchmark.MAPS),
        fresh_map=benchmark.PRACTICE + secrets.token_hex(3),
        replay_url=replay_path(attempt.map, shots),
    )
    response.headers["HX-Replace-Url"] = here("/arena/play", shots=shots, angle=None, power=None)
    return response
