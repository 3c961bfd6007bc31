"""The reports of closed days, and their feed."""

from flask import Blueprint, Response, request

from colosseum.clock import add_days, start_of, timestamp
from colosseum.games.registry import DEFAULT_MODE
from colosseum.services import days
from colosseum.services.arena import Arena
from colosseum.services.community import reports
from colosseum.web import context, language
from colosseum.web.game_pages import DayDigest
from colosseum.web.registry import pages_of_board
from colosseum.web.templating import page, redirect, render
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
    found = _digests(arena, PAGE_SIZE + 1, (number - 1) * PAGE_SIZE)
    if number > 1 and not found:
        return redirect("/reports")
    more = len(found) > PAGE_SIZE
    return page("reports/list.html", days=found[:PAGE_SIZE], number=number, has_more=more)


@blueprint.get("/reports.atom")
def feed() -> Response:
    """Return the feed in the language that its address names, whoever fetches or caches it."""
    arena = context.arena()

    def closed_at(day: str) -> str:
        return timestamp(start_of(add_days(day, 1), arena.settings.timezone) + days.GRACE)

    entries = [(day, closed_at(day), digest) for day, digest in _digests(arena, PAGE_SIZE, 0)]
    updated = closed_at(days.calendar(arena).closed)
    with language.of_address_only():
        text = render("reports/feed.xml", entries=entries, updated=updated)
    return Response(text, mimetype="application/atom+xml")


@blueprint.get("/report/<date>")
def report(date: str) -> Response:
    day = OneDay.read({"date": date}).date
    found = reports.report(context.arena(), day)
    past_day_path = pages_of_board(DEFAULT_MODE.name).past_day_path
    games = {mode: pages_of_board(mode) for mode in found.maps}
    return page(
        "reports/day.html",
        day=day,
        play_path=past_day_path and past_day_path.format(day=day),
        sprites={pages.sprites_template for pages in games.values()} - {None},
        sections={
            mode: p.report_section(found, mode) for mode, p in games.items() if p.report_section
        },
        leaders=found.leaders,
        writeups=[(each.author, each.run_id, each.data["text"]) for each in found.writeups],
    )


def _digests(arena: Arena, limit: int, offset: int) -> list[tuple[str, DayDigest]]:
    """Return the days that have reports, newest first, each summed up by the default game."""
    mode = DEFAULT_MODE.name
    digest = pages_of_board(mode).day_digest
    found = reports.days_with_reports(arena, limit, offset)
    return [(day, digest(reports.figures(arena, day).get(mode, {}))) for day in found]
