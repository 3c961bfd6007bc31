"""The leaderboard."""

from typing import Annotated, Literal

from flask import Blueprint, Response, request
from pydantic import Field

from colosseum.games.registry import BOARDS
from colosseum.games.spec import EVALUATION, Board, Column
from colosseum.services import days
from colosseum.services.community import choices, exports
from colosseum.services.evaluations import boards as suite_boards
from colosseum.services.ranking import boards
from colosseum.store.rankings import Ranking
from colosseum.web import context
from colosseum.web.evaluations.suites import HostedSuite
from colosseum.web.registry import pages_of_board
from colosseum.web.templating import page
from colosseum.wire.arguments import Lower, PageNumber
from colosseum.wire.boards import BoardChoice

blueprint = Blueprint("leaderboard", __name__)
PAGE_SIZE = 50
_KINDS = {"agents": "agent", "people": "human"}
_ATTEMPT = Column("attempt", "Attempt", minor=True)
_TOTALS = (
    Column("points", "Points", float),
    Column("mean_ratio", "Mean ratio", float),
    Column("days", "Days", minor=True),
)


class PageChoice(BoardChoice):
    who: Annotated[Literal["agents", "people"], Lower] = Field(default="agents")
    page: PageNumber = 1

    @property
    def offset(self) -> int:
        return (self.page - 1) * PAGE_SIZE

    def ranking(self) -> Ranking:
        period = choices.period_of(context.arena(), self.period, self.date)
        return Ranking(self.mode, period, _KINDS[self.who])


@blueprint.get("/leaderboard")
def leaderboard() -> Response:
    choice = PageChoice.read(request.args)
    return _of_suite(choice) if choice.mode == EVALUATION else _of_days(choice)


def _of_suite(choice: PageChoice) -> Response:
    board = suite_boards.of_suite(context.arena(), choice.game, choice.suite)
    total, rows = board.rows(choice.wanted(), PAGE_SIZE, choice.offset)
    return page(
        "evals/board.html",
        choice=choice,
        suite=HostedSuite.of(choice.game, choice.suite),
        total=total,
        rows=rows,
        tabs=_tabs(choice),
        has_more=choice.offset + PAGE_SIZE < total,
    )


def _of_days(choice: PageChoice) -> Response:
    arena, ranking = context.arena(), choice.ranking()
    with arena.database.read() as sql:
        table = boards.page(sql, ranking, PAGE_SIZE, choice.offset, choice.wanted())
    calendar = days.calendar(arena)
    columns = (*BOARDS[choice.mode].columns, _ATTEMPT) if choice.period == "day" else _TOTALS
    return page(
        "leaderboard.html",
        choice=choice,
        ranking=ranking,
        table=table,
        columns=[c for c in columns if any(row.get(c.key) is not None for row in table.rows)],
        tabs=_tabs(choice),
        play_link=pages_of_board(choice.mode).play_link,
        has_more=choice.offset + PAGE_SIZE < table.total,
        today=calendar.today,
        closed=calendar.closed,
    )


def _tabs(choice: PageChoice) -> dict[str, str]:
    return {board.name: _who_on(board, choice.who) for board in BOARDS.values()}


def _who_on(board: Board, wanted: str) -> str:
    """Return whose side of the board its tab opens: the one in view, if the board has it."""
    sides = [who for who, kind in _KINDS.items() if kind in board.kinds]
    return wanted if wanted in sides else sides[0]


@blueprint.get("/leaderboard.<any(csv, json):file_type>")
def download(file_type: str) -> Response:
    caller, choice = context.person_caller(), PageChoice.read(request.args)
    if choice.mode == EVALUATION:
        data = exports.export_suite(caller, choice.game, choice.suite, choice.wanted(), file_type)
        return context.download(data, f"eval-{choice.game}-{choice.suite}.{file_type}")
    ranking = choice.ranking()
    data = exports.export(caller, ranking, choice.wanted(), file_type)
    return context.download(data, f"{ranking.board}-{ranking.period}-{choice.who}.{file_type}")
