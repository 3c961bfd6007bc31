"""1,000 and 1,500 agents at a move a second, alone and while others give the arena heavy work.

Each is at a random point of its first run. So wins, which enter a board of as many earlier winners,
and the opening of next runs come as steadily as they would all day.
"""

import asyncio
import gc
import os
import random
import secrets
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks import arenas
from benchmarks.doors import rest_move
from benchmarks.load import Connection, Tally, arena_server, cpu_seconds, megabytes, request, run
from tests.support.server import Server

SECONDS, JOINING = 25, 5  # They join over the first seconds, and all moves count.


def fsync_ms(folder: Path) -> float:
    times = []
    with (folder / "fsync").open("wb", buffering=0) as file:
        for _ in range(200):
            began = time.perf_counter()
            file.write(bytes(4096))
            os.fsync(file.fileno())
            times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


async def agent(
    server: Server, key: str, solution: str, made: int, start: float, tally: Tally
) -> None:
    """Play on after `made` steps. After a win, open the next run at once and play that."""
    with closing(Connection(server.port, tally)) as connection:
        due = start + random.uniform(0, JOINING)
        for step in range(made, made + int(start + SECONDS - due)):
            await asyncio.sleep(due - time.perf_counter())
            # Timed from when it was due, so a late sender cannot hide a slow server.
            await connection.send(rest_move(key, solution[step % len(solution)]), since=due)
            if (step + 1) % len(solution) == 0:
                await connection.send(request("/api/state", {"api_key": key}))
            due = max(due + 1, time.perf_counter() + 0.9)  # It keeps to the throttle.


async def heavy_user(server: Server, path: Callable[[], str], until: float, tally: Tally) -> None:
    with closing(Connection(server.port, tally)) as connection:
        while time.perf_counter() < until:
            # Each from a new address, so that the rate limits give the arena no rest.
            address = {"X-Forwarded-For": f"2001:db8:{secrets.token_hex(2)}::1"}
            await connection.send(request(path(), headers=address))


async def watch_memory(server: Server, until: float) -> float:
    peak = 0.0
    while time.perf_counter() < until:
        peak = max(peak, await asyncio.to_thread(megabytes, server))
        await asyncio.sleep(1)
    return peak


def one_run(folder: Path, agents: int, with_heavy_work: bool) -> None:
    field = arenas.with_players(folder, 5, 2 * agents)
    with arena_server(folder, move_interval=1, proxy_hops=1) as server:
        # Of many runs, as the limit on GIFs counts against each run's player.
        replays = [server.register(f"host-{number}").solve()["replay_url"] for number in range(30)]
        gifs = [url.removeprefix(server.url).replace("?", "/replay.gif?") for url in replays]
        keys = [key for _, key in field.agents]
        made = {key: random.randrange(len(field.solution)) for key in keys[:agents]}
        before = dict.fromkeys(keys, len(field.solution)) | made
        batches = [{"api_key": key, "moves": field.solution[:n]} for key, n in before.items() if n]
        assert run(server, [[request("/api/move", batch)] for batch in batches]).errors == 0
        ranked = server.board()["agents"]["total"]
        heavy = [
            lambda: f"/practice?tier=6&seed={secrets.token_hex(4)}",
            lambda: random.choice(gifs),
            lambda: "/leaderboard.csv",
        ] * (2 * with_heavy_work)
        moves, others = Tally(), Tally()

        async def everyone() -> float:
            start = time.perf_counter() + 1
            end = start + SECONDS
            jobs = [agent(server, key, field.solution, n, start, moves) for key, n in made.items()]
            jobs += [heavy_user(server, path, end, others) for path in heavy]
            done = asyncio.gather(watch_memory(server, end), *jobs)
            return (await asyncio.wait_for(done, 120))[0]

        cpu = cpu_seconds(server)
        gc.disable()  # This process's pauses would pass for the server's.
        peak = asyncio.run(everyone())
        gc.enable()
        cpu = cpu_seconds(server) - cpu
        wins = server.board()["agents"]["total"] - ranked
    print(
        f"{agents} agents, {'with heavy work' if heavy else 'alone'}:"
        f" {len(moves.latencies)} requests, {wins} wins ranked,"
        f" p50 {moves.ms(50):.1f} ms, p99 {moves.ms(99):.1f} ms, {moves.errors} errors,"
        f" {cpu:.0f} s of CPU, peak {peak:.0f} MB"
        + (f"; {len(others.latencies)} heavy jobs: {dict(others.statuses)}" if heavy else ""),
        flush=True,
    )


def measure(scratch: Path) -> None:
    print(f"fsync: {fsync_ms(scratch):.2f} ms")
    for agents in (1000, 1500):
        one_run(scratch / f"alone-{agents}", agents, with_heavy_work=False)
        one_run(scratch / f"busy-{agents}", agents, with_heavy_work=True)
