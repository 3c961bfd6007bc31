"""Serving under gunicorn."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from colosseum.services.jobs import MOST_WAITING, MOST_WORKING
from colosseum.web.context import SITE, Site
from colosseum.web.worker import Worker

_MEMORY = "/dev/shm"
# Started as needed. One is held by each request that waits for a job, and for five seconds by a
# connection that has sent nothing.
THREADS = MOST_WAITING + MOST_WORKING


class Server(BaseApplication):  # type: ignore[misc]
    """Gunicorn, set up for the arena. `on_ready` is given the port once it is listening."""

    def __init__(
        self, app: Flask, bind: str, workers: int, on_ready: Callable[[int], None]
    ) -> None:
        site: Site = app.extensions[SITE]
        self._app = app
        self._options = {
            "bind": bind,
            "workers": workers,
            "worker_class": Worker,
            "threads": THREADS,
            "worker_connections": 4000,
            "keepalive": 30,
            # A note sent by GET can pass 8 KB, the most this setting takes. At 0, the fast parser
            # stops at 1 MB.
            "limit_request_line": 0,
            "http_parser": "fast",
            # Workers touch a file there on every request, which on a disk adds to each fsync.
            "worker_tmp_dir": _MEMORY if Path(_MEMORY).is_dir() else None,
            "loglevel": "warning",
            "control_socket_disable": True,
            "forwarded_allow_ips": "",  # COLOSSEUM_PROXY_HOPS alone decides whom to believe.
            "when_ready": lambda arbiter: on_ready(arbiter.LISTENERS[0].getsockname()[1]),
            "post_worker_init": lambda worker: site.start_housekeeping(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return self._app

    def run(self) -> None:
        templates = self._app.jinja_env
        for name in templates.list_templates():  # Compiled on first use, they would stall moves.
            templates.get_template(name)
        gc.freeze()  # Workers then share the loaded modules' memory, and never scan it.
        super().run()
