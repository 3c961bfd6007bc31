"""The list of an arena's events."""

from typing import NamedTuple

from flask import Blueprint, Response

from colosseum.services.evaluations import events
from colosseum.store import events as stored
from colosseum.web import context, local_formats
from colosseum.web.templating import page

blueprint = Blueprint("event_list", __name__)


class Listed(NamedTuple):
    name: str
    status: str
    starts: str
    ends: str
    invite_only: bool


@blueprint.get("/events")
def event_list() -> Response:
    arena = context.arena()
    zone = arena.settings.timezone
    with arena.database.read() as sql:
        every = stored.every(sql)
    listed = [
        Listed(
            event.name,
            events.status_of(arena, event),
            local_formats.time_in(event.starts_at, zone),
            local_formats.time_in(event.ends_at, zone),
            event.invite_only,
        )
        for event in reversed(every)
    ]
    return page("events/list.html", events=listed)
