"""Every failure becomes a Refusal, shown as JSON to programs and as a page to people."""

import logging
import math

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from colosseum.errors import Refusal, quoted
from colosseum.web.context import MAX_BODY, json_response
from colosseum.web.templating import page

_FOR_PROGRAMS = ("/api", "/.well-known", "/mcp", "/healthz")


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
        response = page("making.html", 202, message=refusal.message)
        response.headers["Refresh"] = "1"
    else:
        response = page(
            "error.html",
            refusal.status,
            status=refusal.status,
            code=refusal.code,
            message=refusal.message,
        )
    if wait := refusal.details.get("retry_after_ms"):
        response.headers["Retry-After"] = str(math.ceil(wait / 1000))
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response
