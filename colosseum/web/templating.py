"""Rendering pages."""

import zlib
from functools import cache
from urllib.parse import urlencode

from flask import Response, render_template, request

from colosseum.resources import resource
from colosseum.services.accounts import people
from colosseum.web import context, language


def render(template: str, /, **values: object) -> str:
    """Render a template with these values, and the site's name, address and who may join."""
    req = context.current_request()
    caller = context.agent_caller(req)
    settings = caller.arena.settings
    return render_template(
        template,
        site_name=settings.site_name,
        registration=settings.registration,
        footer={"text": settings.footer, "url": settings.footer_url},
        base_url=caller.base_url,
        request={"path": req.path},  # In place of Flask's, which leads to the arena.
        **values,
    )


def page(template: str, status: int = 200, /, **values: object) -> Response:
    """Render a page. No cache may keep it, as it holds the request's host and a visitor's runs."""
    response = Response(render(template, **values), status, {"Cache-Control": "no-store"})
    # The pages' blueprint remembers the language, but an error page may belong to none.
    return response if "pages" in request.blueprints else language.remember(response)


def redirect(path: str, status: int = 303) -> Response:
    return Response(status=status, headers={"Location": path})


@cache
def asset(name: str) -> str:
    """Return a static file's address, which changes whenever the file does."""
    return f"/static/{name}?v={zlib.crc32((resource('static') / name).read_bytes()):08x}"


def here(path: str = "", **changes: object) -> str:
    """Return this page's address with some arguments changed; None removes one."""
    query = {k: v for k, v in (request.args.to_dict() | changes).items() if v not in (None, "")}
    return f"{path}?{urlencode(query)}"


def has_player() -> bool:
    """Say whether the visitor has joined the arena."""
    return people.visitor(context.person_caller()) is not people.VISITOR
