"""From an HTTP request to what services take: a caller and arguments."""

import mimetypes
import threading
from collections.abc import Iterable
from functools import lru_cache, partial
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Request, Response, request
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from limits.strategies import RateLimiter
from pydantic_core import from_json, to_json
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.sansio.utils import get_host

from colosseum.errors import Refusal
from colosseum.services.admin import housekeeping
from colosseum.services.arena import Arena, Caller
from colosseum.store.rate_counts import STORAGE_URI

MAX_BODY = 128 * 1024
COOKIE = "colosseum"
SITE = "colosseum.site"  # The key in the WSGI environment, and among Flask's extensions.
_JSON_HEADERS = [("Cache-Control", "no-store"), ("Content-Type", "application/json")]
_STATUS_LINES = {status.value: f"{status.value} {status.phrase}" for status in HTTPStatus}


class Site:
    """What one server process keeps for its arena."""

    def __init__(self, app: Flask, arena: Arena) -> None:
        self.arena = arena
        self.stopping = threading.Event()
        self._housekeeper = threading.Lock()  # Taken for good by whoever starts the thread.
        if arena.settings.rate_limits:
            arena.limiter = _rate_limiter(arena)
        app.extensions[SITE] = self

    def start_housekeeping(self) -> None:
        """Start the housekeeping thread, once. Call it after any fork: no thread survives one."""
        if self._housekeeper.acquire(blocking=False):
            keep = partial(housekeeping.keep_house, self.arena, self.stopping)
            threading.Thread(target=keep, daemon=True, name="housekeeping").start()


def _rate_limiter(arena: Arena) -> RateLimiter:
    """Return flask-limiter's counter, which services call so that a limit holds at every door.

    No route has a limit of its own, and the extension's request hooks cannot be switched off.
    So it is given an application that serves nothing, and a move does not pay for them.
    """
    storage: dict[str, Any] = {"database": arena.database, "clock": arena.clock}
    return Limiter(
        get_remote_address, app=Flask(__name__), storage_uri=STORAGE_URI, storage_options=storage
    ).limiter


def current_request() -> Request:
    """Return the request itself, as each attribute read through Flask's proxy costs a lookup."""
    real: Request = request._get_current_object()  # type: ignore[attr-defined]
    return real


def arena() -> Arena:
    site: Site = request.environ[SITE]
    return site.arena


def agent_caller(req: Request) -> Caller:
    """Return the caller with the key in its header. A key among the arguments replaces that."""
    scheme, _, key = req.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    return _caller(req, key.strip() if scheme.lower() == "bearer" else None, "agent")


def person_caller() -> Caller:
    """Return the caller with the key in their cookie."""
    return _person_caller(current_request())


def _person_caller(req: Request) -> Caller:
    return _caller(req, req.cookies.get(COOKIE), "human")


def any_caller(req: Request) -> Caller:
    """Return the agent whose key was sent, or else the person. For reads only."""
    caller = agent_caller(req)
    caller.key = req.args.get("api_key") or caller.key
    return caller if caller.key else _person_caller(req)


def _caller(req: Request, key: str | None, kind: str) -> Caller:
    site: Site = req.environ[SITE]
    host = req.environ.get("HTTP_HOST")
    base_url = site.arena.settings.public_url or _base_url(req.scheme, host, req.server)
    return Caller(site.arena, base_url, key, kind, req.remote_addr or "")


@lru_cache(maxsize=16)
def _base_url(scheme: str, host_header: str | None, server: tuple[str, int | None] | None) -> str:
    return f"{scheme}://{get_host(scheme, host_header, server)}"


def body(req: Request) -> bytes:
    """Return the request's body without a byte order mark, or refuse one that is too large."""
    data = req.get_data()
    if len(data) >= MAX_BODY:  # Werkzeug cuts a chunked body short without saying so.
        raise RequestEntityTooLarge
    return data.removeprefix(b"\xef\xbb\xbf").strip()


def values(req: Request) -> dict[str, Any]:
    """Return the arguments in the query string and in the body, which wins."""
    found: dict[str, Any] = _parse_query(req.query_string)
    if req.method == "GET" and not req.content_length:
        return found
    data = body(req)
    # `curl -d` labels JSON as a form, so the body's first character counts for more than its type.
    if data.startswith((b"{", b"[")) or (data and req.is_json):
        return found | _json_object(data)
    is_multipart = req.mimetype.startswith("multipart/")
    return found | (_as_dict(req.form.items(multi=True)) if is_multipart else _parse_query(data))


def _parse_query(encoded: bytes) -> dict[str, Any]:
    if len(encoded) >= MAX_BODY:
        raise RequestEntityTooLarge
    return _as_dict(parse_qsl(encoded.decode(errors="replace"))) if encoded else {}


def _as_dict(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Return the pairs as a dict, where a repeated name makes a list, as it does in forms."""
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
    return Response(to_json(payload), status, _JSON_HEADERS)


class JsonReply:
    """Sends what `json_response` would, for a fraction of the work. Its headers are fixed."""

    def __init__(self, payload: object, status: int = 200) -> None:
        self._body, self._status = to_json(payload), _STATUS_LINES[status]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        start_response(self._status, [*_JSON_HEADERS, ("Content-Length", str(len(self._body)))])
        return [self._body]


def download(data: bytes, name: str) -> Response:
    """Return the data as a file to save. `name` gives its type, and must not be a user's text."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Response(data, headers=headers, mimetype=mimetypes.guess_type(name)[0])
