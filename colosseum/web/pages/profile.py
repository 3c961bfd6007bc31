"""A player's profile."""

from flask import Blueprint, Response, request

from colosseum.clock import add_days
from colosseum.services import days
from colosseum.services.community import profiles
from colosseum.services.ranking.standings import MONTH_DAYS
from colosseum.web import context
from colosseum.web.templating import page
from colosseum.wire.arguments import Arguments, BoardName, PageNumber

blueprint = Blueprint("profile", __name__)


class Choice(Arguments):
    mode: BoardName | None = None
    page: PageNumber = 1


@blueprint.get("/agent/<name>")
def profile(name: str) -> Response:
    arena, choice = context.arena(), Choice.read(request.args)
    found = profiles.profile(arena, name, choice.mode, choice.page)
    calendar = days.calendar(arena)
    month = [add_days(calendar.today, n) for n in range(1 - MONTH_DAYS, 1)]
    return page("profile.html", profile=found, choice=choice, calendar=calendar, month=month)
