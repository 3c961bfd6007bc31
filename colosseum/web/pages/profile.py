"""A player's profile."""

from flask import Blueprint, Response, request

from colosseum.clock import add_days
from colosseum.games.spec import EVALUATION
from colosseum.services import days
from colosseum.services.community import profiles
from colosseum.services.evaluations import boards as suite_boards
from colosseum.services.ranking.standings import MONTH_DAYS
from colosseum.web import context
from colosseum.web.evaluations.suites import HostedSuite
from colosseum.web.registry import pages_of_board
from colosseum.web.templating import here, page, redirect
from colosseum.web.views import PlayerView, RunView
from colosseum.wire.arguments import Arguments, BoardName, PageNumber
from colosseum.wire.links import profile_path

blueprint = Blueprint("profile", __name__)


class ProfileChoice(Arguments):
    mode: BoardName | None = None
    page: PageNumber = 1


@blueprint.get("/agent/<name>")
def profile(name: str) -> Response:
    arena, choice = context.arena(), ProfileChoice.read(request.args)
    board = None if choice.mode == EVALUATION else choice.mode  # Every tab shows evaluations.
    found = profiles.profile(arena, name, board, choice.page)
    if choice.page > 1 and not found.attempts:
        return redirect(here(profile_path(name), page=None))
    evaluated = suite_boards.rows_of(arena, found.player)
    calendar = days.calendar(arena)
    return page(
        pages_of_board(found.board.name).profile_template,
        player=PlayerView.of(found.player),
        board=found.board.name,
        boards_played=[board.name for board in found.boards_played],
        column=next(iter(found.board.columns), None),
        several_tries=found.board.mode.runs_a_day > 1,
        evaluated=[(HostedSuite.of(*suite), row) for suite, row in evaluated.items()],
        rows=found.rows,
        points=found.points_by_day,
        streak=found.streak,
        attempts=[(RunView.of(run), figures) for run, figures in found.attempts],
        page_number=choice.page,
        has_more=found.has_more,
        closed=calendar.closed,
        month=[add_days(calendar.today, n) for n in range(1 - MONTH_DAYS, 1)],
    )
