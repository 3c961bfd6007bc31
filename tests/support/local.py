"""An arena in the test's own process, on a real SQLite file."""

import httpx

from colosseum.config import Settings
from colosseum.services.jobs import Jobs
from colosseum.web.context import SITE
from colosseum.web.factory import create_app
from tests.support.client import HOOKS, NOON, Client, let_time_pass
from tests.support.templates import share_compiled


class LocalArena(Client):
    url = "http://localhost"

    def __init__(self, folder, now=NOON, settled=True, **settings):
        self.folder, self.clock = folder, now
        settings = Settings(**{"data": folder, "move_interval": 0} | settings)
        self.app = create_app(settings, clock=lambda: self.clock)
        share_compiled(self.app)
        site = self.app.extensions[SITE]
        site.stopping.set()  # Tests call the housekeeping themselves.
        self.core = site.arena
        self.core.jobs = Jobs(folder)
        if settled:
            self.now = now
        self.http = self.browser()

    @property
    def now(self):
        return self.clock

    @now.setter
    def now(self, moment):
        """Time has really passed. Setting `clock` makes it jump, as a wrong clock would."""
        self.clock = moment
        let_time_pass(self.folder, moment)
        self.core.calendar = None

    def browser(self, address="127.0.0.1"):
        transport = httpx.WSGITransport(self._serve, remote_addr=address)
        options = {"event_hooks": HOOKS, "follow_redirects": True}
        return httpx.Client(transport=transport, base_url=self.url, **options)

    def _serve(self, environ, start_response):
        # WSGI wants the path's bytes as Latin-1, which httpx does not do.
        environ["PATH_INFO"] = environ["PATH_INFO"].encode().decode("latin-1")
        return self.app(environ, start_response)

    def close(self):
        self.core.close()
