"""A person's entry in an event, as templates see it: with no key, token or seed."""

from typing import NamedTuple

from colosseum.services.play.seats import Seat
from colosseum.web.events.board import EventView


class SeatView(NamedTuple):
    event: EventView
    attempt: int
    entries_left: int
    is_over: bool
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
            event=EventView.of(report.arena, seat.event),
            attempt=entry.attempt,
            entries_left=seat.entries_left,
            is_over=seat.is_over,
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
