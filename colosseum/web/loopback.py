"""A command's own server, on which the programs that it starts play their maps."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from flask import Flask, Response, abort
from werkzeug.serving import WSGIRequestHandler, make_server

from colosseum.errors import Refusal
from colosseum.evals.agents import Door
from colosseum.services.accounts import keys
from colosseum.services.arena import Arena
from colosseum.store import players
from colosseum.web import context, factory
from colosseum.web.context import SITE
from colosseum.web.pages import docs

_KEY = re.compile(rf"{keys.KEY_PREFIX}\w+")
# Every state names its run: in JSON, or in the words that go with an MCP picture.
_SHOWN_RUN = re.compile(rb'\brun_id(?:":| )(\d+)')
_SETTINGS = {"public_url": "", "proxy_hops": 0, "rate_limits": False, "registration": "closed"}


class _QuietHandler(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: object) -> None:
        """Keep requests off the terminal."""


@contextmanager
def serving(arena: Arena) -> Iterator[Door]:
    """Serve the arena's lent keys on a free port of 127.0.0.1, from a thread of this process."""
    shown_runs: set[int] = set()
    app = _app(arena, shown_runs)
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_QuietHandler)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield Door(f"http://127.0.0.1:{server.port}", shown_runs)
    finally:
        server.shutdown()


def _app(arena: Arena, shown_runs: set[int]) -> Flask:
    served = copy(arena)  # The same database, caches and lent keys, under other settings.
    served.settings = arena.settings.model_copy(update=_SETTINGS)
    app = factory.for_programs(served)
    app.register_blueprint(docs.blueprint)

    @app.before_request
    def admit() -> None:
        context.current_request().environ[SITE] = app.extensions[SITE]
        _refuse_all_but_play(arena)

    @app.after_request
    def note_shown_run(response: Response) -> Response:
        if response.is_json and (found := _SHOWN_RUN.search(response.get_data())):
            shown_runs.add(int(found[1]))
        return response

    return app


def _refuse_all_but_play(arena: Arena) -> None:
    """Keep the request from the data folder's other runs, and from its real players."""
    req = context.current_request()
    lent_runs = {str(lent.run_id) for lent in list(arena.lent_keys.values())}
    if (run_id := (req.view_args or {}).get("run_id")) and run_id not in lent_runs:
        abort(404)  # A published baseline's run would give the answer away.
    sent = f"{req.authorization} {req.query_string!r} {context.body(req)!r}"
    with arena.database.read() as sql:
        is_real = any(players.find(sql, "key_hash", keys.digest(k)) for k in _KEY.findall(sent))
    if is_real or req.path.startswith("/api/register"):
        message = "This server plays one evaluation. Use the key in the variable API_KEY."
        raise Refusal("eval_key_only", message, 403)
