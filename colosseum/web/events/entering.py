"""A person enters an event, and goes through its maps. Only a post opens or ends one."""

from typing import Literal

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.phrases import phrase
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.services.evaluations import events, referee
from colosseum.services.play import seats
from colosseum.services.play.seats import Application, Seat
from colosseum.store.events import Event
from colosseum.web import context, cookies, errors
from colosseum.web.events.board import EventView
from colosseum.web.events.seat_views import SeatView
from colosseum.web.game_pages import EventPages
from colosseum.web.registry import pages_of
from colosseum.web.templating import page, redirect
from colosseum.web.views import PlayerView
from colosseum.wire.arguments import Arguments, Count, Short
from colosseum.wire.links import event_path

blueprint = Blueprint("entering", __name__, url_prefix="/event")


class EntryForm(Arguments):
    name: Short = ""
    invite: Short | None = None
    attempt: Count = 1


class Step(Arguments):
    """What was asked, and of which entry and map: a page that is out of date changes nothing."""

    do: Literal["open", "give_up", "finish"]
    attempt: Count
    number: Count = 0


@blueprint.get("/<name>/enter")
def form(name: str) -> Response:
    caller = context.person_caller()
    event = events.find(caller.arena, name)
    seat = seats.find(caller, event)
    if seat and not _can_enter_again(seat):
        return redirect(f"{event_path(event.name)}/play")
    return _form_page(caller, event, EntryForm())


@blueprint.post("/<name>/enter")
def enter(name: str) -> Response:
    caller, typed = context.person_caller(), EntryForm.read(request.form)
    event = events.find(caller.arena, name)
    _pages_for(events.template_of(caller.arena, event).plan.game)
    try:
        if people.visitor(caller) is people.VISITOR:
            caller.key = people.newcomers_code(caller.arena, cookies.newcomers_secret())
        seats.enter(caller, event, Application(typed.name, typed.invite, typed.attempt))
    except Refusal as refusal:
        if refusal.status >= 429:
            raise
        return _form_page(context.person_caller(), event, typed, refusal)
    response = redirect(f"{event_path(event.name)}/play")
    response.delete_cookie(cookies.NEWCOMER)
    return cookies.with_cookie(response, caller)


@blueprint.get("/<name>/play")
def play(name: str) -> Response:
    caller = context.person_caller()
    event = events.find(caller.arena, name)
    if (seat := seats.find(caller, event)) is None:
        return redirect(f"{event_path(event.name)}/enter")
    pages, view = _pages_for(seat.entry.game), SeatView.of(seat)
    if view.is_over:
        return _result_page(seat, view)
    if seat.play is None:
        sprites = pages_of(seat.entry.game).sprites_template
        templates = {"rules_template": pages.rules_template, "sprites_template": sprites}
        return page("events/ready.html", seat=view, **templates)
    screen = pages.screen(seat.play)
    return page(screen.template, seat=view, **screen.values)


@blueprint.post("/<name>/play")
def step(name: str) -> Response:
    caller, asked = context.person_caller(), Step.read(request.form)
    event = events.find(caller.arena, name)
    if (seat := seats.find(caller, event)) and seat.entry.attempt == asked.attempt:
        match asked.do:
            case "open":
                seats.open_map(seat, asked.number)
            case "give_up":
                seats.give_up(seat, asked.number)
            case "finish":
                referee.finish(caller.arena, seat.entry.id)
    return redirect(f"{event_path(event.name)}/play")


@blueprint.get("/<name>/clock")
def clock(name: str) -> Response:
    """Correct a page's countdown, as the end can be moved; or reload it at the start or end."""
    arena = context.arena()
    view = EventView.of(arena, events.find(arena, name))
    response = page("events/clock.html", event=view)
    if view.status != request.args.get("status"):
        response.headers["HX-Refresh"] = "true"
    return response


def _pages_for(game: str) -> EventPages:
    if (pages := pages_of(game).event) is None:
        message = phrase("This event's game cannot be played in the browser. Agents can enter it.")
        raise Refusal("no_browser_play", message, 404)
    return pages


def _can_enter_again(seat: Seat) -> bool:
    is_open = events.status_of(seat.caller.arena, seat.event) == "open"
    return is_open and seat.is_over and seat.entries_left > 0


def _form_page(
    caller: Caller, event: Event, typed: EntryForm, problem: Refusal | None = None
) -> Response:
    arena, person, last = caller.arena, people.visitor(caller), seats.find(caller, event)
    view = EventView.of(arena, event)
    _pages_for(view.game)
    response = page(
        "events/enter.html",
        problem.status if problem else 200,
        event=view,
        player=PlayerView.of(person),
        last=last and SeatView.of(last),
        is_shut_out=not person.id and arena.settings.registration == "closed",
        needs_invite=seats.needs_invite(caller, event),
        typed=typed,
        problem=problem and errors.for_people(problem),
    )
    return response if person.id else cookies.with_newcomers_secret(response, caller)


def _result_page(seat: Seat, view: SeatView) -> Response:
    placed, report = events.standings(seat.caller.arena, seat.event), seat.report
    is_public = report.evaluation.published  # Until then, a replay's address holds a token.
    return page(
        "events/result.html",
        seat=view,
        rank=next((each.rank for each in placed if each.entry.id == seat.entry.id), None),
        entrants=len(placed),
        was_cut_short=(seat.entry.finished_at or seat.event.ends_at) >= seat.event.ends_at,
        replay_paths=[report.replay_path(n) if is_public else None for n in range(view.maps)],
        can_enter_again=_can_enter_again(seat),
    )
