"""Logging to standard error, with secrets kept out of it."""

import logging
import re

from colosseum.services.keys import KEY_PREFIX

_SECRETS = re.compile(rf"(\b(?:api_key|key|token|invite|code)=|{KEY_PREFIX})[^&\s'\"]+")


def _redact(record: logging.LogRecord) -> bool:
    record.msg, record.args = _SECRETS.sub(r"\1…", record.getMessage()), None
    return True


def configure() -> None:
    logger = logging.getLogger("colosseum")
    if logger.handlers:
        return
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    # The servers' own logs quote whole request lines.
    for name in ("gunicorn.access", "gunicorn.error", "werkzeug"):
        logging.getLogger(name).addFilter(_redact)
