"""What happens around every request: security headers and a log line."""

import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from colosseum.web import logs
from colosseum.web.context import SITE, Site

_ALWAYS = [("X-Content-Type-Options", "nosniff")]
_DOCUMENTS = [
    *_ALWAYS,
    (
        "Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    # Addresses hold replay tokens. This sends the origin alone, and still allows `Origin` on posts.
    ("Referrer-Policy", "strict-origin"),
]


class Middleware:
    """Wraps the Flask application, to add the headers and log each request."""

    def __init__(self, app: WSGIApplication, site: Site) -> None:
        self._app, self._site = app, site

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()
        environ[SITE] = self._site
        self._site.start_housekeeping()

        def finish(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            is_json = ("Content-Type", "application/json") in headers
            logs.log_request(environ, status, time.perf_counter() - began)
            return start_response(status, headers + (_ALWAYS if is_json else _DOCUMENTS), *error)

        return self._site.arena.jobs.request(self._app, environ, finish)
