"""What every template can use."""

import zlib
from functools import cache
from urllib.parse import urlencode

from flask import Flask, Response, render_template, request

from colosseum.games.protocol import Json
from colosseum.resources import resource
from colosseum.services import names
from colosseum.services.modes import BOARDS
from colosseum.web import context
from colosseum.wire.links import profile_path

_YEAR = 365 * 86400


def install(app: Flask) -> None:
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR  # Safe, as `asset` changes the address.
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(asset=asset, here=here, BOARDS=BOARDS)
    app.jinja_env.filters.update(profile_path=profile_path, country_name=names.country_name)
    app.context_processor(_site)


def page(template: str, **values: object) -> Response:
    """Pages hold the request's host and the visitor's own runs, so no shared cache may keep one."""
    return Response(render_template(template, **values), headers={"Cache-Control": "no-store"})


@cache
def asset(name: str) -> str:
    return f"/static/{name}?v={zlib.crc32((resource('static') / name).read_bytes()):08x}"


def here(path: str = "", **changes: object) -> str:
    """This page's address with some arguments changed; None removes one."""
    query = {k: v for k, v in (request.args.to_dict() | changes).items() if v not in (None, "")}
    return f"{path}?{urlencode(query)}"


def _site() -> Json:
    caller = context.person()
    return {"settings": caller.arena.settings, "base_url": caller.base_url}
