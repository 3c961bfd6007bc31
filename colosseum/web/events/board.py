"""An event's page: its rules, how to join, and its board."""

import math
import threading
from typing import NamedTuple

from cachetools import TTLCache, cached
from flask import Blueprint, Response, request

from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations import aftermath, events
from colosseum.store.events import Event
from colosseum.web import context, language, local_formats
from colosseum.web.templating import render
from colosseum.wire.events import EventChoice
from colosseum.wire.invitation import joining_line
from colosseum.wire.links import event_path

POLL_SECONDS = 3

blueprint = Blueprint("event_board", __name__)


class EventView(NamedTuple):
    """An event's terms and clock. It leaves out the pack's name, which would give the maps away."""

    name: str
    status: str
    settled: bool
    starts: str
    ends: str
    seconds_left: int  # To its start, or else to its end.
    entries: int
    invite_only: bool
    game: str
    puzzles: int
    unproven: int  # Of those.
    maps_each: int
    tiers: list[int]
    top_score: int

    @classmethod
    def of(cls, arena: Arena, event: Event) -> "EventView":
        template, status = events.template_of(arena, event), events.status_of(arena, event)
        next_change = event.starts_at if status == "upcoming" else event.ends_at
        return cls(
            event.name,
            status,
            event.settled,
            local_formats.time_in(event.starts_at, arena.settings.timezone),
            local_formats.time_in(event.ends_at, arena.settings.timezone),
            max(0, math.ceil(next_change - arena.clock())),
            event.entries,
            event.invite_only,
            template.plan.game,
            len(template.episodes),
            sum(not episode.proven for episode in template.episodes),
            template.eval_spec.maps_each,
            sorted({episode.tier for episode in template.episodes} - {0}),
            template.top_score,
        )

    @property
    def path(self) -> str:
        return event_path(self.name)

    @property
    def has_rounds(self) -> bool:
        """Whether several maps are opened and timed as one."""
        return self.maps_each > 1


@blueprint.get("/event/<name>")
def board(name: str) -> Response:
    caller = context.person_caller()
    choice = EventChoice.read(request.args.to_dict() | {"name": name})
    draw = _drawn_lately if "HX-Request" in request.headers else _draw
    return Response(draw(caller, choice), headers={"Cache-Control": "no-store"})


@cached(
    TTLCache(32, ttl=1),
    key=lambda caller, _: (caller.arena, caller.base_url, request.full_path, language.current()),
    condition=threading.Condition(),
)
def _drawn_lately(caller: Caller, choice: EventChoice) -> str:
    """Return the page as it was at most a second ago, so that a room's polls share the work."""
    return _draw(caller, choice)


def _draw(caller: Caller, choice: EventChoice) -> str:
    arena = caller.arena
    event = events.find(arena, choice.name)
    view, placed = EventView.of(arena, event), events.standings(arena, event)
    return render(
        "events/event.html",
        event=view,
        choice=choice,
        entrants=len(placed),
        rows=events.rows(event, placed, choice.kind, choice.harness),
        aftermath=aftermath.of(arena, event, placed),
        line=joining_line(caller.base_url, event, view.game, arena.settings.registration),
        poll_seconds=POLL_SECONDS,
    )
