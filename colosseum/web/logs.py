"""Logging to standard error, with secrets kept out of it."""

import logging
import os
import re
import time
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote
from wsgiref.types import WSGIEnvironment

from colosseum.services.accounts.keys import KEY_PREFIX

_STANDARD_ERROR = 2
_TIME = "%Y-%m-%dT%H:%M:%S%z"
# A comparison's address holds whole links, and so their tokens in escaped form.
_SECRETS = re.compile(rf"(\b(?:api_key|key|token|invite|code)=|token%3[Dd]|{KEY_PREFIX})[^&\s'\"]+")
_requests = logging.getLogger("colosseum.requests")


def configure() -> None:
    """Send warnings and request lines to standard error, unless the host has set up its own."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt=_TIME)
    _requests.propagate = False
    if _requests.level == logging.NOTSET:
        _requests.setLevel(logging.INFO)
    # The servers' own logs quote whole request lines.
    for name in ("gunicorn.access", "gunicorn.error", "werkzeug"):
        logging.getLogger(name).addFilter(_redact)


def log_request(environ: WSGIEnvironment, status: str, seconds: float) -> None:
    """Log one line for the request, without its query, which may hold a key."""
    if not _requests.isEnabledFor(logging.INFO):
        return
    address, path = _clean(environ.get("REMOTE_ADDR") or "-"), _clean(environ["PATH_INFO"][:200])
    line = f"{address} {environ['REQUEST_METHOD']} {path} {status[:3]} {seconds * 1000:.1f} ms"
    if _requests.handlers:  # The host's own.
        _requests.info(line)
        return
    # A log record costs several times the write. A full disk must not fail the request.
    with suppress(OSError):
        os.write(_STANDARD_ERROR, f"{_timestamp(int(time.time()))} {line}\n".encode())


def _redact(record: logging.LogRecord) -> bool:
    record.msg, record.args = _SECRETS.sub(r"\1…", record.getMessage()), None
    return True


@lru_cache(maxsize=256)
def _clean(text: str) -> str:
    """Return the text with no secret in it, and nothing that could start a new line."""
    return _SECRETS.sub(r"\1…", quote(text, safe="/:=", encoding="latin-1"))


@lru_cache(maxsize=1)
def _timestamp(second: int) -> str:
    return time.strftime(_TIME, time.localtime(second))
