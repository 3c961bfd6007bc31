"""The leaderboard."""

from typing import Annotated, Literal

from flask import Blueprint, Response, request
from pydantic import Field

from colosseum.services import days
from colosseum.services.community import exports
from colosseum.services.ranking import boards
from colosseum.store.rankings import Ranking
from colosseum.web import context
from colosseum.web.templating import page
from colosseum.wire.arguments import Lower, PageNumber
from colosseum.wire.boards import BoardChoice

blueprint = Blueprint("leaderboard", __name__)
PAGE_SIZE = 50


class Choice(BoardChoice):
    who: Annotated[Literal["agents", "people"], Lower] = Field(default="agents")
    page: PageNumber = 1

    def ranking(self) -> Ranking:
        period = boards.period_of(context.arena(), self.period, self.date)
        return Ranking(self.mode, period, "agent" if self.who == "agents" else "human")


@blueprint.get("/leaderboard")
def leaderboard() -> Response:
    arena, choice = context.arena(), Choice.read(request.args)
    ranking, offset = choice.ranking(), (choice.page - 1) * PAGE_SIZE
    with arena.database.read() as sql:
        table = boards.page(sql, ranking, PAGE_SIZE, offset, choice.wanted())
    calendar = days.calendar(arena)
    return page(
        "leaderboard.html",
        choice=choice,
        ranking=ranking,
        table=table,
        has_more=offset + PAGE_SIZE < table.total,
        today=calendar.today,
        closed=calendar.closed,
    )


@blueprint.get("/leaderboard.<any(csv, json):file_type>")
def download(file_type: str) -> Response:
    choice = Choice.read(request.args)
    ranking = choice.ranking()
    data = exports.export(context.person(), ranking, choice.wanted(), file_type)
    return context.download(data, f"{ranking.board}-{ranking.period}-{choice.who}.{file_type}")
