"""Rendering pages."""

import zlib
from functools import cache
from urllib.parse import urlencode

from flask import Flask, Response, render_template, request

from colosseum.games.protocol import Json
from colosseum.resources import resource
from colosseum.web import context, jinja

_YEAR = 365 * 86400


def install(app: Flask) -> None:
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR  # Safe, as `asset` changes the address.
    jinja.configure(app.jinja_env)
    app.jinja_env.globals.update(asset=asset, here=here)
    app.context_processor(_site)


def page(template: str, status: int = 200, /, **values: object) -> Response:
    """Pages hold the request's host and the visitor's own runs, so no shared cache may keep one."""
    return Response(render_template(template, **values), status, {"Cache-Control": "no-store"})


def redirect(path: str, status: int = 303) -> Response:
    return Response(status=status, headers={"Location": path})


@cache
def asset(name: str) -> str:
    return f"/static/{name}?v={zlib.crc32((resource('static') / name).read_bytes()):08x}"


def here(path: str = "", **changes: object) -> str:
    """This page's address with some arguments changed; None removes one."""
    query = {k: v for k, v in (request.args.to_dict() | changes).items() if v not in (None, "")}
    return f"{path}?{urlencode(query)}"


def _site() -> Json:
    caller = context.agent(context.current())
    return {"settings": caller.arena.settings, "base_url": caller.base_url}
