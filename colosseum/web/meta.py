"""What the arena tells machines about itself."""

from flask import Blueprint, Response

from colosseum import __version__
from colosseum.services.community import reports, stats
from colosseum.services.evaluations import events
from colosseum.web import context
from colosseum.web.events.board import EventView
from colosseum.web.registry import GAME_PAGES
from colosseum.web.templating import render
from colosseum.wire import openapi
from colosseum.wire.invitation import ADMISSION

blueprint = Blueprint("meta", __name__)


@blueprint.get("/openapi.json")
def openapi_document() -> Response:
    caller = context.person_caller()
    settings = caller.arena.settings
    document = openapi.document(settings.site_name, caller.base_url, settings.registration)
    return context.json_response(document)


@blueprint.get("/llms.txt")
def llms() -> Response:
    arena = context.arena()
    text = render(
        "llms.txt",
        sections=[pages.llms_section for pages in GAME_PAGES.values() if pages.llms_section],
        mcp_links=[pages.mcp_link for pages in GAME_PAGES.values() if pages.mcp_link],
        admission=ADMISSION[arena.settings.registration],
        events=[EventView.of(arena, event) for event in events.current(arena)],
        move_interval=arena.settings.move_interval,
    )
    return Response(text, mimetype="text/plain")


@blueprint.get("/healthz")
def health() -> Response:
    today = stats.check_health(context.arena())
    return context.json_response({"ok": True, "date": today, "version": __version__})


@blueprint.get("/robots.txt")
def robots() -> Response:
    paths = [path for pages in GAME_PAGES.values() for path in pages.uncrawled_paths]
    return Response(render("robots.txt", game_paths=paths), mimetype="text/plain")


@blueprint.get("/sitemap.xml")
def sitemap() -> Response:
    days = reports.days_with_reports(context.arena(), limit=1000)
    paths = [path for pages in GAME_PAGES.values() for path in pages.sitemap_paths]
    text = render("sitemap.xml", game_paths=paths, days=days)
    return Response(text, mimetype="application/xml")
