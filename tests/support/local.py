"""An arena in the test's own process, on a real SQLite file."""

import httpx

from colosseum.config import Settings
from colosseum.services.workshop import Workshop
from colosseum.web.context import SITE
from colosseum.web.factory import create_app
from tests.support.client import HOOKS, NOON, Client


class LocalArena(Client):
    url = "http://localhost"

    def __init__(self, folder, now=NOON, **settings):
        self.folder, self.now = folder, now
        settings = Settings(**{"data": folder, "move_interval": 0} | settings)
        self.app = create_app(settings, clock=lambda: self.now)
        site = self.app.extensions[SITE]
        site.stopping.set()  # Tests call the housekeeping themselves.
        self.core = site.arena
        self.core.workshop = Workshop()
        self.http = self.browser()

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
