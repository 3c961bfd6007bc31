"""What the arena tells machines about itself."""

from flask import Blueprint, Response, render_template

from colosseum import __version__
from colosseum.services.community import reports, stats
from colosseum.web import context
from colosseum.wire import openapi
from colosseum.wire.artillery import replies as artillery
from colosseum.wire.sokoban import replies as sokoban

blueprint = Blueprint("meta", __name__)


@blueprint.get("/openapi.json")
def openapi_document() -> Response:
    caller = context.person()
    return context.json_response(openapi.document(caller.arena.settings.site_name, caller.base_url))


@blueprint.get("/llms.txt")
def llms() -> Response:
    rules = {"rules": sokoban.RULES, "image_rule": sokoban.IMAGE_RULES["image"]}
    text = render_template("llms.txt", artillery_rules=artillery.RULES, **rules)
    return Response(text, mimetype="text/plain")


@blueprint.get("/healthz")
def health() -> Response:
    today = stats.check_health(context.arena())
    return context.json_response({"ok": True, "date": today, "version": __version__})


@blueprint.get("/robots.txt")
def robots() -> Response:
    return Response(render_template("robots.txt"), mimetype="text/plain")


@blueprint.get("/sitemap.xml")
def sitemap() -> Response:
    days = reports.days_with_reports(context.arena(), limit=1000)
    return Response(render_template("sitemap.xml", days=days), mimetype="application/xml")
