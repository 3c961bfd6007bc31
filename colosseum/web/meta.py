"""What the arena tells machines about itself."""

from flask import Blueprint, Response

from colosseum import __version__
from colosseum.services.community import reports, stats
from colosseum.web import context
from colosseum.web.registry import GAME_PAGES
from colosseum.web.templating import render
from colosseum.wire import openapi

blueprint = Blueprint("meta", __name__)


@blueprint.get("/openapi.json")
def openapi_document() -> Response:
    caller = context.person_caller()
    return context.json_response(openapi.document(caller.arena.settings.site_name, caller.base_url))


@blueprint.get("/llms.txt")
def llms() -> Response:
    text = render(
        "llms.txt",
        sections=[pages.llms_section for pages in GAME_PAGES.values() if pages.llms_section],
        mcp_links=[pages.mcp_link for pages in GAME_PAGES.values() if pages.mcp_link],
        registration=context.arena().settings.registration,
        move_interval=context.arena().settings.move_interval,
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
