"""The artillery benchmark's pages."""

from flask import Blueprint, Response, request

from colosseum.games.artillery import benchmark, rules
from colosseum.games.artillery.aims import parse_shots
from colosseum.games.artillery.physics import BASE
from colosseum.web.templating import page
from colosseum.wire.artillery.operations import MapArguments

blueprint = Blueprint("arena", __name__)


@blueprint.get("/arena/replay")
def replay() -> Response:
    link = MapArguments.read(request.args)
    attempt = benchmark.play(link.map, parse_shots(link.shots))
    arcs = [(shot, rules.bend(attempt.field, BASE, shot)) for shot in attempt.shots]
    return page("artillery/replay.html", attempt=attempt, arcs=arcs)
