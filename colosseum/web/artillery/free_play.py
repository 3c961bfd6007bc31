"""The benchmark's maps for people. The address holds every shot, so a reload or link keeps them."""

import secrets

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.games.artillery import benchmark, rules
from colosseum.games.artillery.aims import parse_aim
from colosseum.games.artillery.benchmark import Attempt
from colosseum.games.artillery.physics import BASE
from colosseum.games.artillery.scorecard import Scorecard
from colosseum.services.artillery import by_hand
from colosseum.web import errors
from colosseum.web.artillery import views
from colosseum.web.templating import page
from colosseum.wire.artillery.operations import MapArguments
from colosseum.wire.artillery.replies import replay_path

blueprint = Blueprint("artillery_free_play", __name__)


@blueprint.get("/arena/play")
def free_play() -> Response:
    query, message = request.args, None
    asked = MapArguments.read({"map": "a01"} | query.to_dict())
    attempt = asked.attempt()
    if "angle" in query:
        aim = parse_aim(query["angle"], query.get("power"))
        try:
            by_hand.refuse_repeat(attempt.shots, aim)
            attempt = asked.attempt(aim)
        except Refusal as refusal:
            message = errors.for_people(refusal)
    card = Scorecard.read(query).including(attempt)
    response = _page(attempt, card, message=message, flying="angle" in query and not message)
    response.headers["HX-Replace-Url"] = views.address("/arena/play", _arguments(attempt, card))
    return response


def _page(attempt: Attempt, card: Scorecard, **extra: object) -> Response:
    def path_to(name: str, afresh: bool = False) -> str:
        shots = card.attempts[name].shots if name in card.attempts and not afresh else []
        return views.address(
            "/arena/play", _arguments(attempt._replace(map=name, shots=shots), card)
        )

    following = card.next_after(attempt.map) if attempt.map in benchmark.MAPS else None
    fresh_map = benchmark.PRACTICE + secrets.token_hex(3)
    return page(
        "artillery/play.html",
        attempt=attempt,
        card=card,
        field=attempt.field,
        arcs=views.arcs(attempt.field, BASE, attempt.shots),
        ended=attempt.has_ended,
        score=attempt.score,
        arguments=_arguments(attempt, card),
        map_paths={name: path_to(name) for name in benchmark.MAPS},
        fresh_path=path_to(fresh_map),
        next_path=path_to(following or fresh_map),
        again_path=path_to(attempt.map, afresh=True),
        replay_path=replay_path(attempt.map, rules.shots_param(attempt.shots)),
        card_path=views.address("/arena/replay", card.arguments),
        **extra,
    )


def _arguments(attempt: Attempt, card: Scorecard) -> dict[str, str]:
    """Return the arguments that show this attempt, and keep the card's other maps."""
    shots = {"shots": rules.shots_param(attempt.shots)} if attempt.shots else {}
    others = {name: fired for name, fired in card.arguments.items() if name != attempt.map}
    return {"map": attempt.map} | shots | others
