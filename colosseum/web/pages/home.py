"""The front page."""

from flask import Blueprint, Response

from colosseum.services import days
from colosseum.services.accounts import people
from colosseum.services.modes import DAILY
from colosseum.services.ranking import boards
from colosseum.services.ranking.standings import KINDS
from colosseum.store.rankings import Ranking
from colosseum.web import context
from colosseum.web.templating import page

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def home() -> Response:
    caller = context.person()
    calendar = days.calendar(caller.arena)
    with caller.arena.database.read() as sql:
        top = {k: boards.page(sql, Ranking(DAILY.name, calendar.today, k), 10) for k in KINDS}
    return page("home.html", play=people.today(caller, DAILY), top=top, calendar=calendar)
