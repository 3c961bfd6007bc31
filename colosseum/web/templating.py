"""What every template can use."""

import zlib
from datetime import date
from functools import cache
from urllib.parse import urlencode

from flask import Flask, Response, render_template, request
from jinja2 import Environment

from colosseum.games.protocol import Json
from colosseum.resources import resource
from colosseum.services import names
from colosseum.services.modes import BOARDS
from colosseum.web import charts, context, scenes
from colosseum.wire.links import profile_path

_YEAR = 365 * 86400


def install(app: Flask) -> None:
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR  # Safe, as `asset` changes the address.
    configure(app.jinja_env)
    app.context_processor(_site)


def configure(environment: Environment) -> None:
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(asset=asset, here=here, BOARDS=BOARDS, charts=charts, scenes=scenes)
    environment.filters.update(profile_path=profile_path, country_name=names.country_name)
    environment.globals.update(countries=names.countries)
    environment.filters.update(long_date=long_date, plural=plural)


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


def long_date(day: str) -> str:
    parsed = date.fromisoformat(day)
    return f"{parsed:%A} {parsed.day} {parsed:%B %Y}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _site() -> Json:
    caller = context.agent(context.current())
    return {"settings": caller.arena.settings, "base_url": caller.base_url}
