"""An event's first second: 200 entrants behind one address start, and 50 pages watch the board."""

import asyncio
import json
import random
import time
from contextlib import closing
from pathlib import Path

from benchmarks.load import TIME_LIMIT, Connection, Tally, arena_server, cpu_seconds, request
from colosseum.web.events.board import POLL_SECONDS
from tests.support.cli import colosseum
from tests.support.server import Server

ENTRANTS, PAGES, WATCH_SECONDS = 200, 50, 6


async def entrant(server: Server, name: str, key: str | None, tally: Tally) -> None:
    """Enter, and fetch the first map. With no key, register first."""
    with closing(Connection(server.port, tally)) as connection:

        async def call(path: str, **body: object) -> dict:
            reply = json.loads(await connection.send(request(path, body)))
            assert reply["ok"], reply
            return reply

        key = key or (await call("/api/register", name=name))["api_key"]
        entry = await call("/api/evals", api_key=key, event="cup")
        await call("/api/state", api_key=entry["eval_key"])


async def watcher(server: Server, tally: Tally) -> None:
    with closing(Connection(server.port, tally)) as connection:
        due = time.perf_counter() + random.uniform(0, POLL_SECONDS)
        while True:
            await asyncio.sleep(due - time.perf_counter())
            await connection.send(request("/event/cup", headers={"HX-Request": "true"}))
            due += POLL_SECONDS


async def rush(server: Server, keys: dict[str, str | None]) -> str:
    """Start everyone at one instant, which is the worst case, and say how it went."""
    calls, polls, first_maps = Tally(), Tally(), Tally()
    watching = [asyncio.create_task(watcher(server, polls)) for _ in range(PAGES)]
    await asyncio.sleep(POLL_SECONDS)
    cpu, began = cpu_seconds(server), time.perf_counter()
    for each in asyncio.as_completed([entrant(server, *each, calls) for each in keys.items()]):
        await each
        first_maps.latencies.append(time.perf_counter() - began)
    calls.cpu, polled = cpu_seconds(server) - cpu, len(polls.latencies)
    await asyncio.sleep(WATCH_SECONDS)
    each_poll = (cpu_seconds(server) - cpu - calls.cpu) / (len(polls.latencies) - polled)
    cut_off = sum(not each.cancel() for each in watching)
    return (
        f"{ENTRANTS} first maps, p50 {first_maps.ms(50):.0f} ms,"
        f" slowest {max(first_maps.latencies) * 1000:.0f} ms, {calls.cpu:.2f} s of CPU,"
        f" {calls.errors + polls.errors + cut_off} errors;"
        f" a poll of the full board takes {each_poll * 1000:.1f} ms of CPU"
    )


def one_run(folder: Path, registered: bool) -> None:
    with arena_server(folder, move_interval=1) as server:
        colosseum(folder, "event", "create", "cup", "--ends=+1h")
        names = (f"Team {number}" for number in range(ENTRANTS))
        keys = {name: server.register(name).key if registered else None for name in names}
        outcome = asyncio.run(asyncio.wait_for(rush(server, keys), TIME_LIMIT))
    print(f"{'Registered before' if registered else 'Registering too'}: {outcome}", flush=True)


def measure(scratch: Path) -> None:
    one_run(scratch / "registered", registered=True)
    one_run(scratch / "new", registered=False)
