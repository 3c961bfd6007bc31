"""Lets REST and MCP calls go straight to their views.

They use no session, hook, template or language, and setting those up for each request costs
about as much as playing a move.
"""

from collections.abc import Callable, Iterable
from io import BytesIO
from typing import IO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Request
from werkzeug.exceptions import ClientDisconnected
from werkzeug.utils import cached_property

from colosseum.web import context


class View:
    """A view that needs only the request, and not Flask's context. Flask can call it too."""

    def __init__(self, answer: Callable[..., WSGIApplication]) -> None:
        self.answer = answer

    def __call__(self, **path_values: str) -> WSGIApplication:
        return self.answer(context.current_request(), **path_values)


class _Request(Request):
    max_content_length = context.MAX_BODY

    @cached_property
    def stream(self) -> IO[bytes]:
        """The body. One of a stated length is read at once, and not through 64 KB buffers."""
        length = self.content_length
        if length is None or length > context.MAX_BODY:
            return super().stream
        if len(data := self.environ["wsgi.input"].read(length)) < length:
            raise ClientDisconnected
        return BytesIO(data)


class Shortcut:
    """Calls a `View` at a fixed address itself. Flask gets every other request, and any error."""

    def __init__(self, app: Flask) -> None:
        self._app, self._through_flask = app, app.wsgi_app
        self._views = {
            (method, rule.rule): view
            for rule in app.url_map.iter_rules()
            if isinstance(view := app.view_functions[rule.endpoint], View) and not rule.arguments
            for method in {"GET", "POST"}.intersection(rule.methods or ())
        }

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        view = self._views.get((environ["REQUEST_METHOD"], environ["PATH_INFO"]))
        if view is None:
            return self._through_flask(environ, start_response)
        try:
            reply = view.answer(_Request(environ))
        except Exception as error:
            with self._app.request_context(environ):
                reply = self._app.make_response(self._app.handle_user_exception(error))
        return reply(environ, start_response)
