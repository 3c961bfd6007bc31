"""The leaderboard."""

from typing import Annotated, Literal

from flask import Blueprint, Response, request
from pydantic import Field

from colosseum.games.registry import BOARDS
from colosseum.games.spec import Board, Column
from colosseum.services import days
from colosseum.services.community import choices, exports
from colosseum.services.ranking import boards
from colosseum.store.rankings import Ranking
from colosseum.web import context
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

    def ranking(self) -> Ranking:
        period = choices.period_of(context.arena(), self.period, self.date)
        return Ranking(self.mode, period, _KINDS[self.who])


@blueprint.get("/leaderboard")
def leaderboard() -> Response:
    arena, choice = context.arena(), PageChoice.read(request.args)
    ranking, offset = choice.ranking(), (choice.page - 1) * PAGE_SIZE
    with arena.database.read() as sql:
        table = boards.page(sql, ranking, PAGE_SIZE, offset, choice.wanted())
    calendar = days.calendar(arena)
    columns = (*BOARDS[choice.mode].columns, _ATTEMPT) if choice.period == "day" else _TOTALS
    return page(
        "leaderboard.html",
        choice=choice,
        ranking=ranking,
        table=table,
        columns=[c for c in columns if any(row.get(c.key) is not None for row in table.rows)],
        tabs={board.name: _who_on(board, choice.who) for board in BOARDS.values()},
        play_link=pages_of_board(choice.mode).play_link,
        has_more=offset + PAGE_SIZE < table.total,
        today=calendar.today,
        closed=calendar.closed,
    )


def _who_on(board: Board, wanted: str) -> str:
    """Return whose side of the board its tab opens: the one in view, if the board has it."""
    sides = [who for who, kind in _KINDS.items() if kind in board.kinds]
    return wanted if wanted in sides else sides[0]


@blueprint.get("/leaderboard.<any(csv, json):file_type>")
def download(file_type: str) -> Response:
    choice = PageChoice.read(request.args)
    ranking = choice.ranking()
    data = exports.export(context.person_caller(), ranking, choice.wanted(), file_type)
    return context.download(data, f"{ranking.board}-{ranking.period}-{choice.who}.{file_type}")
