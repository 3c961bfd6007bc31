"""Agents move once a second while pages watch them, from opening the link to the replay."""

import asyncio
import gc
import random
import re
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

from benchmarks import arenas
from benchmarks.load import TIME_LIMIT, Connection, Tally, arena_server, cpu_seconds, request, run
from tests.support.cli import colosseum
from tests.support.server import Server

AGENTS, SECONDS, JOINING = 100, 20, 5  # Each run lasts 10 to 20 s, and its watchers come in 5.
POLL_SECONDS = 1  # As static/js/watch.js does.
LONG_RUNS = (10, 1_000, 40_000)
_CLIP = re.compile(rb'data-seen="(\d+)" data-place="([^"]*)"( data-ended)?')
_ROWS = ["@".ljust(28), *[("  $ ." * 5).ljust(28), " " * 28] * 5]
_BIG_ROOM = "\n".join(["#" * 30, *(f"#{row}#" for row in _ROWS), "#" * 30])


def news_path(watch_path: str, clip: re.Match) -> str:
    path = watch_path.replace("/watch", "/news")
    return f"{path}&seen={clip[1].decode()}&place={clip[2].decode()}"


async def agent(server: Server, key: str, solution: str, tally: Tally) -> None:
    """Solve the puzzle in 10 to 20 batches, each with a note."""
    batches = random.randint(SECONDS // 2, SECONDS)
    cuts = [len(solution) * number // batches for number in range(batches + 1)]
    with closing(Connection(server.port, tally)) as connection:
        due = time.perf_counter() + random.random()
        for start, end in pairwise(cuts):
            await asyncio.sleep(due - time.perf_counter())
            body = {"api_key": key, "moves": solution[start:end], "note": "Thinking. " * 30}
            await connection.send(request("/api/move", body), since=due)
            due = max(due + 1, time.perf_counter() + 0.9)  # It keeps to the throttle.


async def watcher(server: Server, path: str, tally: Tally) -> None:
    await asyncio.sleep(random.uniform(0, JOINING))
    with closing(Connection(server.port, tally)) as connection:
        clip, due = _CLIP.search(await connection.send(request(path))), time.perf_counter()
        while clip and not clip[3]:
            due = max(due + POLL_SECONDS, time.perf_counter())
            await asyncio.sleep(due - time.perf_counter())
            clip = _CLIP.search(await connection.send(request(news_path(path, clip)))) or clip
        await asyncio.sleep(random.uniform(1, 2.5))
        assert b"data-watched" in await connection.send(request(path))


def crowd(folder: Path, watchers: int) -> None:
    field = arenas.with_players(folder, 5, AGENTS)
    with arena_server(folder, move_interval=1) as server:
        keys = [key for _, key in field.agents]
        states = [server.get("/api/state", api_key=key).json() for key in keys]
        paths = [state["watch_url"].removeprefix(server.url) for state in states]
        moves, polls = Tally(), Tally()

        async def everyone() -> None:
            jobs = [agent(server, key, field.solution, moves) for key in keys]
            jobs += [watcher(server, paths[number % AGENTS], polls) for number in range(watchers)]
            await asyncio.wait_for(asyncio.gather(*jobs), TIME_LIMIT)

        cpu = cpu_seconds(server)
        gc.disable()  # This process's pauses would pass for the server's.
        asyncio.run(everyone())
        gc.enable()
        cpu = cpu_seconds(server) - cpu
    errors = moves.errors + polls.errors - polls.statuses[204]
    print(
        f"{watchers} watchers: {len(moves.latencies)} moves, p50 {moves.ms(50):.1f} ms,"
        f" p99 {moves.ms(99):.1f} ms; {len(polls.latencies)} pages and polls; {errors} errors,"
        f" {cpu:.1f} s of CPU",
        flush=True,
    )


def by_length(folder: Path) -> None:
    """Time one watcher's requests as a run grows. An unproven level has no budget to end it."""
    with arena_server(folder) as server:
        colosseum(folder, "levels", "import", "-", "--name=big", stdin=_BIG_ROOM)
        player, made = server.register("Pacer"), 0
        state = player.state(mode="practice", pack="big", level=1)
        path = state["watch_url"].removeprefix(server.url)
        for length in LONG_RUNS:
            while made < length:
                made = player.move("rl" * min(500, (length - made) // 2), note="On.")["steps"]
            before = _CLIP.search(server.get(path).content)
            made = player.move("rl", note="And back.")["steps"]
            after = _CLIP.search(server.get(path).content)
            asked = {"page": path, "news": news_path(path, before)}
            asked["nothing new"] = news_path(path, after)
            costs = (
                f"{name} {run(server, [[request(each)] * 100] * 8).cpu_us:.0f} µs"
                for name, each in asked.items()
            )
            print(f"CPU after {length} steps: {', '.join(costs)}", flush=True)


def measure(scratch: Path) -> None:
    by_length(scratch / "long")
    for watchers in (0, 200, 2000):
        crowd(scratch / str(watchers), watchers)
