"""What happens around every request: security headers and a log line."""

import logging
import time
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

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
_log = logging.getLogger("colosseum.requests")


class Envelope:
    def __init__(self, app: WSGIApplication, site: Site) -> None:
        self._app, self._site = app, site

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()
        environ[SITE] = self._site
        self._site.start_housekeeping()

        def finish(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            is_json = ("Content-Type", "application/json") in headers
            # The query string is left out: it may hold a key or a token.
            _log.info(
                "%s %s %s %s %.1f ms",
                quote(environ.get("REMOTE_ADDR") or "-", safe=":"),
                environ["REQUEST_METHOD"],
                quote(environ["PATH_INFO"][:200], encoding="latin-1"),
                status[:3],
                (time.perf_counter() - began) * 1000,
            )
            return start_response(status, headers + (_ALWAYS if is_json else _DOCUMENTS), *error)

        return self._app(environ, finish)
