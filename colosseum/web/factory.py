"""Builds the Flask application."""

import time

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from colosseum.clock import Clock
from colosseum.config import Settings, read_settings
from colosseum.errors import unless_unavailable
from colosseum.resources import resource
from colosseum.services import days
from colosseum.services.admin.opening import open_arena
from colosseum.services.arena import Arena
from colosseum.services.jobs import BackgroundJobs
from colosseum.services.runs import puzzles
from colosseum.web import api, badges, errors, images, jinja, logs, mcp, meta, quick_templates
from colosseum.web.context import MAX_BODY, SITE, Site
from colosseum.web.middleware import Middleware
from colosseum.web.pages import site as pages
from colosseum.web.shortcut import Shortcut


def create_app(settings: Settings | None = None, clock: Clock = time.time) -> Flask:
    """Open the arena, creating it if need be, and return the application that serves it."""
    logs.configure()
    settings = settings or read_settings()
    arena = open_arena(settings, create=True, clock=clock)
    arena.is_serving = True
    days.settle_zone(arena)
    with unless_unavailable():
        puzzles.prepare(arena, days.calendar(arena).today)
    arena.database.close()  # A server may fork its workers next.
    arena.jobs = BackgroundJobs(settings.data)

    app = for_programs(arena)
    app.register_blueprint(pages.blueprint())
    app.wsgi_app = Middleware(Shortcut(app), app.extensions[SITE])  # type: ignore[method-assign]
    if hops := settings.proxy_hops:
        # Proxies append to X-Forwarded-For, but overwrite X-Forwarded-Proto.
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=hops, x_proto=1, x_host=0)  # type: ignore[method-assign]
    return app


def for_programs(arena: Arena) -> Flask:
    """Return an application with REST, MCP and pictures, and as yet no pages or middleware."""
    app = Flask(
        "colosseum", template_folder=resource("templates"), static_folder=resource("static")
    )
    app.url_map.strict_slashes = False
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY)
    Site(app, arena)
    app.jinja_environment = quick_templates.FlatGlobals
    jinja.install(app)
    quick_templates.find_catalog_once(app.jinja_env)
    errors.install(app)
    doors = api.blueprint(), mcp.blueprint()
    for blueprint in (*doors, badges.blueprint, images.blueprint, meta.blueprint):
        app.register_blueprint(blueprint)
    return app
