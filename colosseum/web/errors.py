"""Every failure becomes a Refusal, shown as JSON to programs and as a page to people."""

import logging
import math
import re

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from colosseum.errors import Refusal, quoted
from colosseum.phrases import phrase
from colosseum.web import language
from colosseum.web.context import MAX_BODY, json_response
from colosseum.web.templating import page
from colosseum.wire.arguments import BadArgument

_FOR_PROGRAMS = ("/api", "/.well-known", "/mcp", "/healthz")
_UNREADABLE = phrase("The arena could not read that request. Go back, and try again.")
# By code, where a program is told to do something that a person cannot.
_FOR_PEOPLE = {
    "bad_request": _UNREADABLE,
    "internal_error": phrase(
        "The arena failed, and has logged why. Reload the page to see how it stands."
    ),
    "invalid_json": _UNREADABLE,
    "method_not_allowed": phrase(
        "This address cannot be opened that way. Go back, and use the page."
    ),
    "no_attempts_left": phrase("You have no attempts left. Practice is unlimited."),
    "not_found": phrase("There is no page at this address. Check it for a typo."),
    "too_large": phrase(
        "That is more than %(size)s KB. Go back, and send less.", size=MAX_BODY // 1024
    ),
}
_FIELD_NAMES = {
    "api_key": phrase("API key"),
    "eval_key": phrase("evaluation key"),
    "replay_url": phrase("replay link"),
}
_FIELD = re.compile(rf"(?<![\w'])({'|'.join(_FIELD_NAMES)})\b", re.ASCII)


def install(app: Flask) -> None:
    app.register_error_handler(Exception, _respond)


def as_refusal(error: Exception) -> Refusal:
    """Return what to tell the caller about the error, and log it if the fault is ours."""
    if isinstance(error, Refusal):
        if error.status >= 500 and error.code != "map_not_ready":
            logging.getLogger("colosseum").warning("%s: %s", error.code, error.message)
        return error
    if isinstance(error, HTTPException):
        return _from_http(error)
    logging.getLogger("colosseum").error("Failed on %r", request.path, exc_info=error)
    message = "The arena failed, and has logged why. Read the state before you try again."
    return Refusal("internal_error", message, 500)


def for_people(refusal: Refusal) -> str:
    """Return the refusal's message in the reader's language, without the API's terms."""
    message = _FOR_PEOPLE.get(refusal.code, refusal.message)
    if isinstance(refusal, BadArgument) and language.current() != "en":
        message = refusal.in_short
    said = _FIELD.sub(lambda field: language.say(_FIELD_NAMES[field[0]]), language.say(message))
    return re.sub(r"`(\w+)`", r"“\1”", said, flags=re.ASCII)


def _from_http(error: HTTPException) -> Refusal:
    if isinstance(error, MethodNotAllowed):
        allowed = " or ".join(sorted(set(error.valid_methods or ()) - {"HEAD", "OPTIONS"}))
        return Refusal("method_not_allowed", f"This address takes {allowed}.", 405)
    if error.code == 404:
        message = f"There is nothing at {quoted(request.path, 80)}. /docs lists what there is."
        return Refusal("not_found", message, 404)
    if error.code == 413:
        message = f"A request's body and query must each be under {MAX_BODY // 1024} KB. Send less."
        return Refusal("too_large", message, 413)
    return Refusal("bad_request", error.description or "", error.code or 400)


def _respond(error: Exception) -> Response:
    refusal = as_refusal(error)
    if request.path.startswith(_FOR_PROGRAMS):
        response = json_response(refusal.reply(), refusal.status)
    elif refusal.code == "map_not_ready":
        response = page("making.html", 202, message=for_people(refusal))
        response.headers["Refresh"] = "1"
    else:
        response = page(
            "error.html",
            refusal.status,
            status=refusal.status,
            code=refusal.code,
            message=for_people(refusal),
        )
    if wait := refusal.details.get("retry_after_ms"):
        response.headers["Retry-After"] = str(math.ceil(wait / 1000))
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response
