"""An event and a person's entry in it, as templates see them: with no key, token or seed."""

import math
from typing import NamedTuple

from colosseum.clock import local_time
from colosseum.services.arena import Arena
from colosseum.services.evaluations import events
from colosseum.services.evaluations.results import Results
from colosseum.services.play.seats import Seat
from colosseum.store.events import Event
from colosseum.wire.links import event_path


def unit_of(report: Results) -> str:
    """Return the word for what is opened and timed as one: a round is several maps."""
    return "map" if report.eval_spec.maps_each == 1 else "round"


class ClockView(NamedTuple):
    """An event, and the time until it starts or ends."""

    name: str
    path: str
    status: str
    until: str
    seconds_left: int

    @classmethod
    def of(cls, arena: Arena, event: Event) -> "ClockView":
        status = events.status_of(arena, event)
        moment = event.starts_at if status == "upcoming" else event.ends_at
        left = max(0, math.ceil(moment - arena.clock()))
        until = local_time(moment, arena.settings.timezone)
        return cls(event.name, event_path(event.name), status, until, left)


class SeatView(NamedTuple):
    event: ClockView
    attempt: int
    entries_left: int
    is_over: bool
    unit: str
    number: int  # Of the last map opened, or 0.
    maps: int
    score: float  # As on the board: the mean of all maps, with 0 for those to come.
    top_score: int
    map_scores: list[float | None]
    proven: list[bool]  # For each map. An unproven one is solved or not, and has no score.
    unproven_solved: int
    has_score: bool
    seconds: float

    @classmethod
    def of(cls, seat: Seat) -> "SeatView":
        entry, report = seat.entry, seat.report
        return cls(
            event=ClockView.of(report.arena, seat.event),
            attempt=entry.attempt,
            entries_left=seat.entries_left,
            is_over=seat.is_over,
            unit=unit_of(report),
            number=seat.number,
            maps=entry.maps,
            score=entry.score or 0.0,
            top_score=report.top_score,
            map_scores=[each.score for each in report.episodes],
            proven=[each.proven for each in report.episodes],
            unproven_solved=entry.unproven_solved,
            has_score=entry.score is not None,
            seconds=entry.seconds,
        )
