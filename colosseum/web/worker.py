"""Gunicorn's threaded worker, with less to do for each request."""

import select
import time
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

LINGER_MS = 5
MOST_LINGERING = 32  # Threads. The rest stay free for connections that are waiting for one.


class Worker(ThreadWorker):  # type: ignore[misc]
    """A thread stays with its connection for as long as requests follow closely on each other.

    Gunicorn would pass it to the main thread and back each time, which wakes two more threads.
    """

    def init_process(self) -> None:
        self._served: set[Any] = set()
        super().init_process()

    def handle(self, conn: Any) -> Any:
        is_busy = time.monotonic() - getattr(conn, "answered_at", 0) < LINGER_MS / 1000
        self._served.add(conn)
        try:
            while (keep_alive := super().handle(conn)) is True and is_busy and self._has_more(conn):
                pass
            return keep_alive
        finally:
            conn.answered_at = time.monotonic()
            self._served.remove(conn)

    def _has_more(self, conn: Any) -> bool:
        """Wait a moment for the connection's next request, unless threads are in demand."""
        if len(self._served) > MOST_LINGERING or conn.parser.unreader.buf.getvalue():
            return False
        poller = select.poll()
        poller.register(conn.sock, select.POLLIN)
        return bool(poller.poll(LINGER_MS))
