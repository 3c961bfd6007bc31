"""The front page."""

from flask import Blueprint, Response

from colosseum.games.registry import DEFAULT_MODE
from colosseum.games.spec import KINDS
from colosseum.services import days
from colosseum.services.evaluations import boards as suite_boards
from colosseum.services.evaluations import events
from colosseum.services.ranking import boards
from colosseum.store.rankings import Ranking
from colosseum.store.standings import Filter
from colosseum.web import connecting, context
from colosseum.web.evaluations.suites import HostedSuite
from colosseum.web.events.board import EventView
from colosseum.web.registry import pages_of_board
from colosseum.web.templating import page
from colosseum.wire.arguments import SuiteChoice

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def home() -> Response:
    caller, board = context.person_caller(), DEFAULT_MODE.name
    calendar, hero = days.calendar(caller.arena), pages_of_board(board).hero
    with caller.arena.database.read() as sql:
        top = {kind: boards.page(sql, Ranking(board, calendar.today, kind), 10) for kind in KINDS}
    usual = SuiteChoice()
    _, evaluated = suite_boards.of_suite(caller.arena, usual.game, usual.suite).rows(Filter(), 5)
    return page(
        "home.html",
        hero=hero and hero(caller),
        events=[EventView.of(caller.arena, event) for event in events.current(caller.arena)],
        top=top,
        suite=HostedSuite.of(usual.game, usual.suite),
        evaluated=evaluated,
        calendar=calendar,
        **connecting.page_values(caller.base_url),
    )
