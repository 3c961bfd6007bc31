"""Logging to standard error, with secrets kept out of it."""

import logging
import re
import sys
import time
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote
from wsgiref.types import WSGIEnvironment

from colosseum.services.accounts.keys import KEY_PREFIX

_TIME = "%Y-%m-%dT%H:%M:%S%z"
_SECRETS = re.compile(rf"(\b(?:api_key|key|token|invite|code)=|{KEY_PREFIX})[^&\s'\"]+")


def _redact(record: logging.LogRecord) -> bool:
    record.msg, record.args = _SECRETS.sub(r"\1…", record.getMessage()), None
    return True


def configure() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt=_TIME)
    # The servers' own logs quote whole request lines.
    for name in ("gunicorn.access", "gunicorn.error", "werkzeug"):
        logging.getLogger(name).addFilter(_redact)


def request(environ: WSGIEnvironment, status: str, seconds: float) -> None:
    """Written directly, as `logging` costs several times more. The query may hold a key."""
    address, path = _safe(environ.get("REMOTE_ADDR") or "-"), _safe(environ["PATH_INFO"][:200])
    what = f"{address} {environ['REQUEST_METHOD']} {path} {status[:3]} {seconds * 1000:.1f} ms"
    with suppress(OSError):  # A full disk must not fail a request that has been committed.
        sys.stderr.write(f"{_stamp(int(time.time()))} {what}\n")


@lru_cache(maxsize=256)
def _safe(text: str) -> str:
    return _SECRETS.sub(r"\1…", quote(text, safe="/:=", encoding="latin-1"))


@lru_cache(maxsize=1)
def _stamp(second: int) -> str:
    return time.strftime(_TIME, time.localtime(second))
