"""Sokoban in an event: the usual screen and script, on the map of a person's entry."""

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.services.evaluations import events
from colosseum.services.play import actions, seats
from colosseum.services.play.seats import Seat
from colosseum.services.runs.plays import Play
from colosseum.web import context, errors
from colosseum.web.events.seat_views import SeatView
from colosseum.web.sokoban.play import MoveForm, Tap, board_values, move, update, walk_to
from colosseum.web.views import Part

blueprint = Blueprint("sokoban_event", __name__, url_prefix="/event/<name>/sokoban")


def screen(play: Play) -> Part:
    return Part("sokoban/event.html", board_values(play))


@blueprint.post("/act")
def act(name: str) -> Response:
    given, seat = MoveForm.read(context.values(context.current_request())), _seat(name)
    if not (seat and seat.showing(given.run)):
        return _reload()
    try:
        blocked = move(seat.caller, given.run, given).blocked
    except actions.Stale:
        return _fragment(_seat(name), "stale")
    except Refusal as refusal:
        if refusal.status >= 500:  # The page keeps its keys and sends them again.
            raise
        return _fragment(_seat(name), "refused", message=errors.for_people(refusal))
    return _fragment(_seat(name), "landed", blocked=blocked)


@blueprint.get("/look")
def look(name: str) -> Response:
    tap, seat = Tap.read(request.args), _seat(name)
    play = seat and seat.showing(tap.run)
    return _fragment(seat, "looked", **walk_to(play, tap)) if play else _reload()


def _seat(name: str) -> Seat | None:
    caller = context.person_caller()
    return seats.find(caller, events.find(caller.arena, name))


def _fragment(seat: Seat | None, outcome: str, **extra: object) -> Response:
    if seat is None or seat.play is None:
        return _reload()
    return update(seat.play, outcome, seat=SeatView.of(seat), **board_values(seat.play), **extra)


def _reload() -> Response:
    """Answer with no puzzle, on which the script loads the page again."""
    return Response(status=204, headers={"Cache-Control": "no-store"})
