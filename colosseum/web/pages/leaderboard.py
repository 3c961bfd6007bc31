"""The leaderboard."""

import math
from typing import Annotated, Literal, Self
from urllib.parse import urlencode

from flask import Blueprint, Response, request
from pydantic import Field

from colosseum.games.registry import BOARDS
from colosseum.games.spec import EVALUATION, Column
from colosseum.phrases import phrase
from colosseum.services import days
from colosseum.services.community import choices, exports
from colosseum.services.evaluations import boards as suite_boards
from colosseum.services.ranking import boards
from colosseum.store.rankings import Ranking
from colosseum.web import context
from colosseum.web.evaluations.suites import HostedSuite
from colosseum.web.registry import pages_of_board
from colosseum.web.templating import page, redirect
from colosseum.wire.arguments import Lower, PageNumber
from colosseum.wire.boards import BoardChoice

blueprint = Blueprint("leaderboard", __name__)
PAGE_SIZE = 50
_KINDS = {"agents": "agent", "people": "human"}
_ATTEMPT = Column("attempt", phrase("Attempt"), minor=True)
_TOTALS = (
    Column("points", phrase("Points"), float),
    Column("mean_ratio", phrase("Mean ratio"), float),
    Column("days", phrase("Days"), minor=True),
)


class PageChoice(BoardChoice):
    who: Annotated[Literal["agents", "people"], Lower] = Field(default="agents")
    page: PageNumber = 1

    @property
    def offset(self) -> int:
        return (self.page - 1) * PAGE_SIZE

    @property
    def sides(self) -> list[str]:
        """Whom the board ranks: "agents", "people" or both."""
        kinds = ("agent",) if self.mode == EVALUATION else BOARDS[self.mode].kinds
        return [who for who, kind in _KINDS.items() if kind in kinds]

    def applicable(self) -> Self:
        """Return the choice without what its board has no control for, so nothing acts unseen."""
        who = self.who if self.who in self.sides else self.sides[0]
        unused = {"period", "date"} if self.mode == EVALUATION else {"game", "suite"}
        if self.period != "day":
            unused.add("date")
        if who == "people":
            unused.add("harness")
        return self.model_validate(self.model_dump(exclude=unused) | {"who": who})

    def link(self, ending: str = "", **changes: object) -> str:
        """Return the address of this board with those changes, at its first page unless told."""
        changed = self.model_copy(update={"page": 1} | changes).applicable()
        query = urlencode(changed.model_dump(exclude_defaults=True))
        return f"/leaderboard{ending}?{query}".removesuffix("?")

    def ranking(self) -> Ranking:
        period = choices.period_of(context.arena(), self.period, self.date)
        return Ranking(self.mode, period, _KINDS[self.who])


@blueprint.get("/leaderboard")
def leaderboard() -> Response:
    choice = PageChoice.read(request.args).applicable()
    return _of_suite(choice) if choice.mode == EVALUATION else _of_days(choice)


def _of_suite(choice: PageChoice) -> Response:
    board = suite_boards.of_suite(context.arena(), choice.game, choice.suite)
    total, rows = board.rows(choice.wanted(), PAGE_SIZE, choice.offset)
    suite = HostedSuite.of(choice.game, choice.suite)
    return _board_page("evals/board.html", choice, total, suite=suite, rows=rows)


def _of_days(choice: PageChoice) -> Response:
    arena, ranking = context.arena(), choice.ranking()
    with arena.database.read() as sql:
        table = boards.page(sql, ranking, PAGE_SIZE, choice.offset, choice.wanted())
    calendar = days.calendar(arena)
    columns = (*BOARDS[choice.mode].columns, _ATTEMPT) if choice.period == "day" else _TOTALS
    return _board_page(
        "leaderboard.html",
        choice,
        table.total,
        ranking=ranking,
        table=table,
        columns=[c for c in columns if any(row.get(c.key) is not None for row in table.rows)],
        play_link=pages_of_board(choice.mode).play_link,
        today=calendar.today,
        closed=calendar.closed,
    )


def _board_page(template: str, choice: PageChoice, total: int, **values: object) -> Response:
    """Render the chosen page of a board, or lead to its last if there are not that many."""
    last = max(1, math.ceil(total / PAGE_SIZE))
    if choice.page > last:
        return redirect(choice.link(page=last))
    return page(template, choice=choice, total=total, has_more=choice.page < last, **values)


@blueprint.get("/leaderboard.<any(csv, json):file_type>")
def download(file_type: str) -> Response:
    caller, choice = context.person_caller(), PageChoice.read(request.args).applicable()
    if choice.mode == EVALUATION:
        data = exports.export_suite(caller, choice.game, choice.suite, choice.wanted(), file_type)
        return context.download(data, f"eval-{choice.game}-{choice.suite}.{file_type}")
    ranking = choice.ranking()
    data = exports.export(caller, ranking, choice.wanted(), file_type)
    return context.download(data, f"{ranking.board}-{ranking.period}-{choice.who}.{file_type}")
