"""Artillery for people: the Daily Shot with the ranked run behind it, and free play."""

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.games.artillery import benchmark, rules
from colosseum.games.artillery.aims import parse_aim
from colosseum.games.artillery.physics import BASE
from colosseum.services import days
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.services.artillery import daily
from colosseum.services.community import placings
from colosseum.services.modes import RANKED_ARTILLERY
from colosseum.services.play import actions
from colosseum.services.play.plays import Play
from colosseum.services.sokoban import practice
from colosseum.web import context, scenes
from colosseum.web.pages import account
from colosseum.web.templating import here, page
from colosseum.wire import links
from colosseum.wire.arguments import Arguments, Count
from colosseum.wire.artillery.operations import Angle, MapArguments, Power
from colosseum.wire.artillery.replies import replay_path

blueprint = Blueprint("artillery", __name__)


class RankedShot(Arguments):
    angle: Angle
    power: Power
    fired: Count
    puzzle: Count


@blueprint.get("/arena/daily")
def daily_run() -> Response:
    caller = context.person()
    play = people.today(caller, RANKED_ARTILLERY)
    response = _daily_page(caller, play, moving_on="next" in request.args)
    return account.with_cookie(response, caller) if play.player.id else response


@blueprint.post("/arena/daily")
def fire() -> Response:
    caller, shot = context.person(), RankedShot.read(context.values(context.current()))

    def expected(play: Play) -> bool:
        return (play.puzzle.id, play.run.steps) == (shot.puzzle, shot.fired)

    try:
        if people.visitor(caller) is people.VISITOR:
            return account.join_and_repeat(caller)
        aim, run_id = parse_aim(shot.angle, shot.power), daily.state(caller, None).run.id
        return _daily_page(caller, daily.fire(caller, aim, run_id, None, expected), flying=True)
    except actions.Stale:
        message = "The run had moved on, so that shell was not fired. Aim again."
    except Refusal as refusal:
        message = refusal.message
    return _daily_page(caller, people.today(caller, RANKED_ARTILLERY), message=message)


def _daily_page(caller: Caller, play: Play, moving_on: bool = False, **extra: object) -> Response:
    """A map that has just ended stays in view until the player moves on."""
    state, arena = play.state, caller.arena
    lingering = state.map_just_ended and (state.finished or not moving_on)
    index, shots = (
        (len(state.scores) - 1, state.shots)
        if lingering
        else (state.map_index, state.current_shots)
    )
    field, verdict = play.puzzle.content[index], None
    if lingering and (index == 0 or state.finished) and play.run.day:
        board = "artillery" if index else "shot"
        verdict = placings.verdict(arena, play.player, board, play.run.day)
    return page(
        "artillery/daily.html",
        play=play,
        number=index + 1,
        field=field,
        arcs=scenes.arcs(field, state.physics, shots),
        ended=lingering,
        score=rules.score(shots),
        verdict=verdict,
        replay_url=links.replay_url(caller, play.run),
        calendar=days.calendar(arena),
        **extra,
    )


@blueprint.get("/arena/play")
def free_play() -> Response:
    """Stateless: the address holds the shots, so a reload or a link keeps them."""
    query = request.args
    fired = [parse_aim(query.get("angle"), query.get("power"))] if "angle" in query else []
    attempt = MapArguments.read({"map": "a01"} | query.to_dict()).attempt(*fired)
    shots = rules.shots_param(attempt.shots)
    response = page(
        "artillery/play.html",
        attempt=attempt,
        field=attempt.field,
        arcs=scenes.arcs(attempt.field, BASE, attempt.shots),
        ended=rules.status(attempt.shots) != "playing",
        score=attempt.score,
        flying=bool(fired),
        shots_param=shots,
        maps=list(benchmark.MAPS),
        fresh_map=benchmark.PRACTICE + practice.new_seed(),
        replay_url=replay_path(attempt.map, shots),
    )
    response.headers["HX-Replace-Url"] = here("/arena/play", shots=shots, angle=None, power=None)
    return response
