"""An event's board."""

from typing import Annotated, Literal

from pydantic import Field

from colosseum.clock import timestamp
from colosseum.games.protocol import Json
from colosseum.services.arena import Caller
from colosseum.services.evaluations import events
from colosseum.wire.arguments import Arguments, Harness, Lower, Short
from colosseum.wire.operation import Operation
from colosseum.wire.replies import Reply, Shape


class EventChoice(Arguments):
    name: Short
    kind: Annotated[Literal["agent", "human"], Lower] | None = None
    harness: Harness | None = None


class EventRow(Shape):
    rank: int
    name: str
    kind: str
    model: str | None
    harness: str | None
    score: float | None = Field(description="Unended maps count as 0. Null if none is proven.")
    ci_low: float | None
    ci_high: float | None
    perfect_share: float | None
    perfect_low: float | None
    perfect_high: float | None
    solved: int
    perfect: int
    unproven_maps: int = Field(description="Levels that stay out of the score and of `solved`.")
    unproven_solved: int
    ended: int
    maps: int
    seconds: float = Field(description="From opening each map to its end.")
    tries: int
    rank_low: int | None = Field(default=None, description="After the end, as are the next two.")
    rank_high: int | None = None
    eval_id: int | None = None


class EventBoard(Reply):
    name: str
    status: Literal["upcoming", "open", "ended"]
    game: str
    starts_at: str
    ends_at: str
    invite_only: bool
    rows: list[EventRow]


def board(caller: Caller, choice: EventChoice) -> Json:
    arena, event = caller.arena, events.find(caller.arena, choice.name)
    return {
        "ok": True,
        "name": event.name,
        "status": events.status_of(arena, event),
        "game": events.template_of(arena, event).plan.game,
        "starts_at": timestamp(event.starts_at),
        "ends_at": timestamp(event.ends_at),
        "invite_only": event.invite_only,
        "rows": events.rows(event, events.standings(arena, event), choice.kind, choice.harness),
    }


BOARD = Operation(
    "/api/events/{name}",
    "An event's times and board.",
    EventChoice,
    EventBoard,
    board,
    methods=("GET",),
    writes=False,
)
