"""The reports of closed days, and their feed."""

from flask import Blueprint, Response, render_template, request

from colosseum.clock import add_days, start_of, timestamp
from colosseum.games.protocol import Json
from colosseum.services import days
from colosseum.services.arena import Arena
from colosseum.services.community import reports
from colosseum.web import context
from colosseum.web.templating import page
from colosseum.wire.arguments import Arguments, Day, PageNumber

blueprint = Blueprint("reports", __name__)
PAGE_SIZE = 30


class Listing(Arguments):
    page: PageNumber = 1


class OneDay(Arguments):
    date: Day


@blueprint.get("/reports")
def listing() -> Response:
    arena, number = context.arena(), Listing.read(request.args).page
    found = _summaries(arena, PAGE_SIZE + 1, (number - 1) * PAGE_SIZE)
    more = len(found) > PAGE_SIZE
    return page("reports/list.html", days=found[:PAGE_SIZE], number=number, has_more=more)


@blueprint.get("/reports.atom")
def feed() -> Response:
    arena = context.arena()

    def closed_at(day: str) -> str:
        return timestamp(start_of(add_days(day, 1), arena.settings.timezone) + days.GRACE)

    shown = {"days": _summaries(arena, PAGE_SIZE, 0), "latest": days.calendar(arena).closed}
    text = render_template("reports/feed.xml", closed_at=closed_at, **shown)
    return Response(text, mimetype="application/atom+xml")


@blueprint.get("/report/<date>")
def report(date: str) -> Response:
    day = OneDay.read({"date": date}).date
    return page("reports/day.html", report=reports.report(context.arena(), day))


def _summaries(arena: Arena, limit: int, offset: int) -> list[tuple[str, Json]]:
    found = reports.days_with_reports(arena, limit, offset)
    return [(day, reports.figures(arena, day)["daily"]) for day in found]
