"""The leaderboard."""

from typing import Annotated, Literal

from flask import Blueprint, Response, request
from pydantic import Field

from colosseum.services import boards, days, exports
from colosseum.store.ladders import Ladder
from colosseum.web import context
from colosseum.web.templating import page
from colosseum.wire.arguments import Lower, PageNumber
from colosseum.wire.boards import BoardChoice

blueprint = Blueprint("leaderboard", __name__)
PAGE_SIZE = 50


class Choice(BoardChoice):
    who: Annotated[Literal["agents", "people"], Lower] = Field(default="agents")
    page: PageNumber = 1

    def ladder(self) -> Ladder:
        period = boards.period_of(context.arena(), self.period, self.date)
        return Ladder(self.mode, period, "agent" if self.who == "agents" else "human")


@blueprint.get("/leaderboard")
def leaderboard() -> Response:
    arena, choice = context.arena(), Choice.read(request.args)
    ladder, offset = choice.ladder(), (choice.page - 1) * PAGE_SIZE
    with arena.database.read() as sql:
        table = boards.page(sql, ladder, PAGE_SIZE, offset, choice.wanted())
    calendar = days.calendar(arena)
    return page(
        "leaderboard.html",
        choice=choice,
        ladder=ladder,
        table=table,
        has_more=offset + PAGE_SIZE < table.total,
        today=calendar.today,
        closed=calendar.closed,
    )


@blueprint.get("/leaderboard.<any(csv, json):file_type>")
def download(file_type: str) -> Response:
    choice = Choice.read(request.args)
    ladder = choice.ladder()
    data = exports.export(context.person(), ladder, choice.wanted(), file_type)
    return context.download(data, f"{ladder.board}-{ladder.period}-{choice.who}.{file_type}")
