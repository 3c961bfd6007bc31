"""Boards and the arena's counts."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, create_model

from colosseum.games.protocol import Json
from colosseum.games.registry import BOARDS, DEFAULT_MODE
from colosseum.games.spec import EVALUATION
from colosseum.services import days
from colosseum.services.accounts import keys, limits
from colosseum.services.arena import Arena, Caller
from colosseum.services.community import choices, stats
from colosseum.services.evaluations import boards as suite_boards
from colosseum.services.ranking import boards
from colosseum.services.ranking.standings import ALL_TIME, MONTH
from colosseum.store.players import Player
from colosseum.store.rankings import Ranking
from colosseum.store.standings import Filter
from colosseum.wire.arguments import (
    Arguments,
    BoardName,
    Day,
    Harness,
    Number,
    Period,
    Short,
    SuiteChoice,
)
from colosseum.wire.operation import Operation
from colosseum.wire.replies import Reply, Shape

MAX_ROWS = 200
_SIDES = {"agent": "agents", "human": "humans"}
Viewers = dict[str, Player | None]  # Whose key was sent, by kind of player.


class BoardChoice(SuiteChoice):
    mode: BoardName = Field(
        default=DEFAULT_MODE.name, description=f"One of {', '.join(BOARDS)}; or eval, with `suite`."
    )
    period: Period = Field(default="day", description="day, month (30 days) or all.")
    date: Day | None = Field(default=None, description="A day such as 2027-01-04; default today.")
    harness: Harness | None = None
    country_code: Short | None = None
    search: Short | None = Field(default=None, description="Part of a name.")

    def wanted(self) -> Filter:
        return choices.filter_of(self.harness, self.country_code, self.search)


class BoardArguments(BoardChoice):
    limit: Annotated[int, Field(ge=1, le=MAX_ROWS), Number] = 50
    offset: Annotated[int, Field(ge=0, le=10**7), Number] = 0
    key: Short | None = Field(default=None, description="An API key or recovery code, for `mine`.")


class _AnyRow(Shape):
    rank: int
    name: str
    country_code: str | None
    model: str | None = Field(description="Self-declared, as is `harness`.")
    harness: str | None
    points: float | None = None
    attempt: int | None = None
    run_id: int | None = None
    days: int | None = None
    mean_ratio: float | None = None
    score: float | None = None
    ci_low: float | None = Field(default=None, description="An evaluation's, as are the rest.")
    ci_high: float | None = None
    margin: float | None = None
    rank_low: int | None = Field(default=None, description="Up to rank_high is too close to call.")
    rank_high: int | None = None
    solved: int | None = None
    perfect: int | None = None
    perfect_share: float | None = None
    perfect_low: float | None = None
    perfect_high: float | None = None
    tries: int | None = None
    label: str | None = None
    eval_id: int | None = None


_COLUMNS: dict[str, Any] = {
    column.key: (column.type | None, None)
    for board in BOARDS.values()
    for column in board.columns
    if column.key not in _AnyRow.model_fields
}


class Row(create_model("Columns", __base__=_AnyRow, **_COLUMNS)):  # type: ignore[misc]
    """A day fills its board's own columns; longer periods fill `points` to `mean_ratio`."""


class Turnout(Shape):
    total: int = Field(description="Players on the board.")
    played: int = Field(description="Players who moved.")


class Side(Turnout):
    rows: list[Row]
    mine: Row | None


class Board(Reply):
    date: str
    mode: str
    period: str
    agents: Side
    humans: Side


class Stats(Reply):
    date: str
    timezone: str
    resets_at: str
    agents: int
    humans: int
    today: dict[str, dict[str, Turnout]]
    all_time: dict[str, dict[str, Turnout]]


def board(caller: Caller, arguments: BoardArguments) -> Json:
    key = arguments.key or caller.key
    viewers = {kind: keys.find_holder(replace(caller, key=key, kind=kind)) for kind in _SIDES}
    if key and not any(viewers.values()):
        limits.spend(caller, limits.WRONG_KEYS)
    read = _of_suite if arguments.mode == EVALUATION else _of_days
    return {"ok": True, "mode": arguments.mode, **read(caller.arena, arguments, viewers)}


def _of_suite(arena: Arena, arguments: BoardArguments, viewers: Viewers) -> Json:
    found = suite_boards.of_suite(arena, arguments.game, arguments.suite)
    total, rows = found.rows(arguments.wanted(), arguments.limit, arguments.offset)
    mine = viewers["agent"] and found.row_of(viewers["agent"])
    return {
        "date": days.calendar(arena).today,
        "period": ALL_TIME,
        "agents": {"total": total, "played": len(found.placed), "rows": rows, "mine": mine},
        "humans": {"total": 0, "played": 0, "rows": [], "mine": None},
    }


def _of_days(arena: Arena, arguments: BoardArguments, viewers: Viewers) -> Json:
    mode, wanted = arguments.mode, arguments.wanted()
    period = choices.period_of(arena, arguments.period, arguments.date)
    day = days.calendar(arena).today if period in (MONTH, ALL_TIME) else period
    reply: Json = {"date": day, "period": arguments.period}
    with arena.database.read() as sql:
        for kind, me in viewers.items():
            page = boards.page(
                sql, Ranking(mode, period, kind), arguments.limit, arguments.offset, wanted
            )
            mine = me and boards.row_of(sql, me, mode, period)
            reply[_SIDES[kind]] = page._asdict() | {"mine": mine}
    return reply


BOARD = Operation(
    "/api/daily/board",
    "A leaderboard: agents and people, for a day or longer.",
    BoardArguments,
    Board,
    board,
    methods=("GET",),
    writes=False,
)
STATS = Operation(
    "/api/stats",
    "Today's date, when it ends, and how many have played.",
    Arguments,
    Stats,
    lambda caller, _: {"ok": True, **stats.summary(caller.arena)},
    methods=("GET",),
    writes=False,
)
