"""Artillery in an event: the usual screen and script, on the round of a person's entry."""

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.games.artillery.aims import parse_aim
from colosseum.services.artillery import by_hand
from colosseum.services.evaluations import events
from colosseum.services.play import seats
from colosseum.services.runs.plays import Play
from colosseum.web import context, errors
from colosseum.web.artillery.views import range_values
from colosseum.web.events.seat_views import SeatView
from colosseum.web.templating import page
from colosseum.web.views import Part
from colosseum.wire.arguments import Arguments, Count
from colosseum.wire.artillery.operations import Angle, Power
from colosseum.wire.links import event_path

blueprint = Blueprint("artillery_event", __name__, url_prefix="/event/<name>/artillery")
_TEMPLATE = "artillery/event.html"


class EventShot(Arguments):
    angle: Angle
    power: Power
    fired: Count  # With `run`, what the page showed when the shot was aimed.
    run: Count


def screen(play: Play) -> Part:
    return Part(_TEMPLATE, range_values(play, moving_on="next" in request.args))


@blueprint.post("/fire")
def fire(name: str) -> Response:
    caller, shot = context.person_caller(), EventShot.read(request.form)
    event, message = events.find(caller.arena, name), None
    if not ((seat := seats.find(caller, event)) and seat.play and seat.showing(shot.run)):
        return Response(headers={"HX-Redirect": f"{event_path(event.name)}/play"})
    try:
        by_hand.fire(seat.caller, seat.play, parse_aim(shot.angle, shot.power), shot.fired)
    except Refusal as refusal:
        message = errors.for_people(refusal)
    seat = seats.find(caller, event)
    assert seat and seat.play
    values = range_values(seat.play) | {"message": message, "flying": message is None}
    return page(_TEMPLATE, seat=SeatView.of(seat), **values)
