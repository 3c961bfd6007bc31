"""From an HTTP request to what services take: a caller and arguments."""

import mimetypes
import threading
from collections.abc import Iterable
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from flask import Flask, Request, Response, request
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from pydantic_core import from_json, to_json
from werkzeug.exceptions import RequestEntityTooLarge

from colosseum.errors import Refusal
from colosseum.services.admin import housekeeping
from colosseum.services.arena import Arena, Caller
from colosseum.store.rate_counts import STORAGE_URI

MAX_BODY = 128 * 1024
COOKIE = "colosseum"
SITE = "colosseum.site"  # The key in the WSGI environment, and among Flask's extensions.


class Site:
    """What one server process keeps for its arena."""

    def __init__(self, app: Flask, arena: Arena) -> None:
        self.arena = arena
        self.stopping = threading.Event()
        self._housekeeper = threading.Lock()  # Taken for good by whoever starts the thread.
        if arena.settings.rate_limits:
            # Services say what to count and when, so that each limit holds through every door.
            storage: dict[str, Any] = {"database": arena.database, "clock": arena.clock}
            limiter = Limiter(
                get_remote_address, app=app, storage_uri=STORAGE_URI, storage_options=storage
            )
            arena.limiter = limiter.limiter
        app.extensions[SITE] = self

    def start_housekeeping(self) -> None:
        """Once a process, and after any fork: threads do not survive one."""
        if self._housekeeper.acquire(blocking=False):
            keep = partial(housekeeping.keep_house, self.arena, self.stopping)
            threading.Thread(target=keep, daemon=True, name="housekeeping").start()


def current() -> Request:
    """The request itself: each attribute read through Flask's proxy costs a lookup."""
    real: Request = request._get_current_object()  # type: ignore[attr-defined]
    return real


def arena() -> Arena:
    site: Site = request.environ[SITE]
    return site.arena


def agent(req: Request) -> Caller:
    """The caller of the API. A key among the arguments takes the place of this one."""
    scheme, _, key = req.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    return _caller(req, key.strip() if scheme.lower() == "bearer" else None, "agent")


def person() -> Caller:
    req = current()
    return _caller(req, req.cookies.get(COOKIE), "human")


def anyone(req: Request) -> Caller:
    """For reads that an agent may make with its key, or a person with their cookie."""
    caller = agent(req)
    caller.key = req.args.get("api_key") or caller.key
    return caller if caller.key else person()


def _caller(req: Request, key: str | None, kind: str) -> Caller:
    site: Site = req.environ[SITE]
    base_url = site.arena.settings.public_url or f"{req.scheme}://{req.host}"
    return Caller(site.arena, base_url, key, kind, req.remote_addr or "")


def body(req: Request) -> bytes:
    data = req.get_data()
    if len(data) >= MAX_BODY:  # Werkzeug cuts a chunked body short without saying so.
        raise RequestEntityTooLarge
    return data.removeprefix(b"\xef\xbb\xbf").strip()


def values(req: Request) -> dict[str, Any]:
    """Arguments from the query string and the body, which wins."""
    found: dict[str, Any] = _pairs(req.query_string)
    if req.method == "GET" and not req.content_length:
        return found
    data = body(req)
    # `curl -d` labels JSON as a form, so the body's first character counts for more than its type.
    if data.startswith((b"{", b"[")) or (data and req.is_json):
        return found | _json_object(data)
    is_multipart = req.mimetype.startswith("multipart/")
    return found | (_gather(req.form.items(multi=True)) if is_multipart else _pairs(data))


def _pairs(encoded: bytes) -> dict[str, Any]:
    if len(encoded) >= MAX_BODY:
        raise RequestEntityTooLarge
    return _gather(parse_qsl(encoded.decode(errors="replace"))) if encoded else {}


def _gather(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """A repeated name is how forms write a list. Where no list is wanted, it is then refused."""
    lists: dict[str, list[str]] = {}
    for name, value in pairs:
        lists.setdefault(name, []).append(value)
    return {name: each[0] if len(each) == 1 else each for name, each in lists.items()}


def _json_object(data: bytes) -> dict[str, Any]:
    try:
        parsed = from_json(data)
    except ValueError as error:
        raise Refusal("invalid_json", f"The body is not valid JSON: {error}.") from None
    if not isinstance(parsed, dict):
        raise Refusal("invalid_json", 'The body must be a JSON object, such as {"name": "Nova"}.')
    return parsed


def json_response(payload: object, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store"}
    return Response(to_json(payload), status, headers, content_type="application/json")


def download(data: bytes, name: str) -> Response:
    """`name` comes from the code, and its ending gives the type."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Response(data, headers=headers, mimetype=mimetypes.guess_type(name)[0])
