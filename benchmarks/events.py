"""An event's first second: 200 entrants behind one address start, and 50 pages watch the board."""

import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.load import Tally, arena_server, cpu_seconds
from colosseum.web.events.board import POLL_SECONDS
from tests.support.cli import colosseum
from tests.support.server import Server

ENTRANTS, PAGES, WATCH_SECONDS = 200, 50, 6


def send(connection: HTTPConnection, tally: Tally, path: str, **body: object) -> dict:
    connection.request("POST", path, json.dumps(body).encode())
    return json.loads(receive(connection, tally))


def receive(connection: HTTPConnection, tally: Tally) -> bytes:
    response = connection.getresponse()
    tally.statuses[response.status] += 1
    return response.read()


def entrant(server: Server, name: str, key: str | None, due: float, tally: Tally) -> None:
    """Enter, and time the first map from when the start was due. With no key, register first."""
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        time.sleep(max(0, due - time.perf_counter()))
        key = key or send(connection, tally, "/api/register", name=name)["api_key"]
        entry = send(connection, tally, "/api/evals", api_key=key, event="cup")
        state = send(connection, tally, "/api/state", api_key=entry["eval_key"])
        assert state["grid"]
        tally.latencies.append(time.perf_counter() - due)


def watcher(server: Server, stop: threading.Event, tally: Tally) -> None:
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        pause = random.uniform(0, POLL_SECONDS)
        while not stop.wait(pause):
            began = time.perf_counter()
            connection.request("GET", "/event/cup", headers={"HX-Request": "true"})
            receive(connection, tally)
            tally.latencies.append(time.perf_counter() - began)
            pause = max(0, began + POLL_SECONDS - time.perf_counter())


def one_run(folder: Path, registered: bool) -> None:
    starts, pages, stop = Tally(), Tally(), threading.Event()
    with (
        arena_server(folder, move_interval=1) as server,
        ThreadPoolExecutor(ENTRANTS + PAGES) as pool,
    ):
        colosseum(folder, "event", "create", "cup", "--ends=+1h")
        names = [f"Team {number}" for number in range(ENTRANTS)]
        keys = {name: server.register(name).key if registered else None for name in names}
        watching = [pool.submit(watcher, server, stop, pages) for _ in range(PAGES)]
        try:
            due = time.perf_counter() + POLL_SECONDS  # All at one instant, the worst case.
            entering = [pool.submit(entrant, server, *each, due, starts) for each in keys.items()]
            time.sleep(max(0, due - time.perf_counter()))
            cpu = cpu_seconds(server)
            for each in entering:
                each.result()
            starts.cpu, polls = cpu_seconds(server) - cpu, len(pages.latencies)
            time.sleep(WATCH_SECONDS)
            pages.cpu, polls = cpu_seconds(server) - cpu - starts.cpu, len(pages.latencies) - polls
        finally:
            stop.set()
        for each in watching:
            each.result()
    print(
        f"{'Registered before' if registered else 'Registering too'}: {ENTRANTS} first maps,"
        f" p50 {starts.ms(50):.0f} ms, slowest {max(starts.latencies) * 1000:.0f} ms,"
        f" {starts.cpu:.2f} s of CPU, {starts.errors + pages.errors} errors;"
        f" a poll of the full board takes {pages.cpu / polls * 1000:.1f} ms of CPU",
        flush=True,
    )


def measure(scratch: Path) -> None:
    one_run(scratch / "registered", registered=True)
    one_run(scratch / "new", registered=False)
