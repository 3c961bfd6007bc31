"""Evaluations of agents: what `--agent` adds, what a move costs, and many at once.

`python -m benchmarks.evaluations --agents 100 --maps 6` runs only the crowd, at that size.
"""

import argparse
import asyncio
import json
import secrets
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks import arenas
from benchmarks.commands import seconds
from benchmarks.doors import rest_move
from benchmarks.load import Connection, Tally, arena_server, cpu_seconds, megabytes, request, run
from colosseum.config import Settings
from colosseum.services.admin.opening import open_arena
from colosseum.services.arena import Arena
from colosseum.services.runs import puzzles
from colosseum.store import runs
from tests.support.server import Server

STANDARD_MAPS = 120
ROUNDS, RUNS_A_ROUND = 5, 48
TIER_3_OF_QUICK = range(3, 25, 3)  # Its tiers take turns.
CROWD, SECONDS_A_MAP, DAILY_MOVES_A_SECOND = 100, 0.2, 10

# It reads the state and resigns. With no arena it does all but ask, which gives its own time.
PROGRAM = """
import os, socket, time
time.sleep(float(os.sys.argv[1]))
for path in ("state?", "move?resign=true&") if "ARENA_BASE" in os.environ else ():
    with socket.socket() as arena:
        arena.connect((b"127.0.0.1", int(os.environ["ARENA_BASE"].rpartition(":")[2])))
        ask = f"GET /api/{path}api_key={os.environ['API_KEY']} HTTP/1.1\\r\\nHost: a\\r\\n\\r\\n"
        arena.sendall(ask.encode())
        assert b" 200 " in arena.recv(65536)
"""
THINKING = 0.25  # Seconds.


def verdict(figure: float, most: float) -> str:
    return f"(at most {most:g}){' MISSED' * (figure > most)}"


def added_by_agent(folder: Path) -> None:
    """The whole command, start-up, server and report included, less the program's own time."""
    command = shlex.join([sys.executable, "-S", "-c", PROGRAM, str(THINKING)])
    began = time.perf_counter()
    for _ in range(20):
        subprocess.run(command, shell=True, check=True, env={})
    own = (time.perf_counter() - began) / 20
    seconds(folder, "eval", "--bot=optimal", "--tiers=1", "--maps=1")  # Makes the data folder.
    options = "--suite=standard", "--concurrency=1", f"--seed={secrets.token_hex(8)}"
    for maps in ("new maps", "maps already made"):
        whole = seconds(folder, "eval", "--agent", command, *options)
        added = (whole / STANDARD_MAPS - own) * 1000
        print(
            f"--agent on standard, {maps}: adds {added:.1f} ms a map {verdict(added, 30)}"
            f" to a program of {own * 1000:.0f} ms",
            flush=True,
        )


def solution(arena: Arena, run_id: int) -> str:
    with arena.database.read() as sql:
        puzzle_id = runs.get(sql, run_id).puzzle_id
    return puzzles.get(arena, puzzle_id).content.solution.lower()


def eval_scripts(server: Server, arena: Arena, api_key: str) -> Iterator[list[bytes]]:
    """Yield whole runs of a new evaluation's tier 3 maps, a step a request."""
    key = server.post("/api/evals", api_key=api_key).json()["eval_key"]
    for number in TIER_3_OF_QUICK:
        run_id = server.get("/api/state", api_key=key, map_number=number).json()["run_id"]
        yield [
            request("/api/move", {"api_key": key, "run_id": run_id, "direction": move})
            for move in solution(arena, run_id)
        ]


def cost_of_a_move(folder: Path) -> None:
    """Server CPU, on tier 3. Each evaluation map is new, so loading its proof is counted."""
    field = arenas.with_players(folder, 3, (ROUNDS + 1) * RUNS_A_ROUND)
    with (
        arena_server(folder, move_interval=1e-6) as server,
        closing(open_arena(Settings(data=folder))) as arena,
    ):

        def one_round() -> tuple[float, float, float]:
            keys = [field.agents.pop()[1] for _ in range(RUNS_A_ROUND)]
            owners = keys[:: len(TIER_3_OF_QUICK)]
            scripts = [script for key in owners for script in eval_scripts(server, arena, key)]
            daily = run(server, [[rest_move(key, move) for move in field.solution] for key in keys])
            hosted = run(server, scripts)
            assert daily.errors == hosted.errors == 0, (daily.statuses, hosted.statuses)
            return daily.cpu_us, hosted.cpu_us, hosted.cpu_us / daily.cpu_us

        one_round()  # Warms every worker.
        rounds = [one_round() for _ in range(ROUNDS)]
    daily, hosted, ratio = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"A move with an eval_key: {hosted:.0f} µs of CPU, {ratio:.2f}× {verdict(ratio, 1.2)}"
        f" a daily move's {daily:.0f} µs",
        flush=True,
    )


async def take_standard(
    server: Server, arena: Arena, api_key: str, maps: int, tally: Tally
) -> bool:
    """Solve so many maps, each the moment that it is shown. Returns whether all were perfect."""
    with closing(Connection(server.port, tally)) as connection:

        async def call(path: str, **body: object) -> dict:
            return json.loads(await connection.send(request(path, body)))

        started = await call("/api/evals", api_key=api_key, suite="standard")
        if not started["ok"]:
            return False
        key = started["eval_key"]
        for _ in range(maps):
            if (state := await call("/api/state", api_key=key))["ok"]:
                await call("/api/move", api_key=key, moves=solution(arena, state["run_id"]))
        result = await connection.send(request(f"/api/evals/{started['eval_id']}?api_key={key}"))
        return json.loads(result).get("perfect") == maps


async def play_daily(server: Server, field: arenas.Field, tally: Tally) -> None:
    """Move at a steady rate. Each is timed from when it was due, so a stall counts in full."""
    moves = (rest_move(key, move) for _, key in field.agents for move in field.solution)
    with closing(Connection(server.port, tally)) as connection:
        start = time.perf_counter()
        for count, move in enumerate(moves):
            due = start + count / DAILY_MOVES_A_SECOND
            await asyncio.sleep(due - time.perf_counter())
            await connection.send(move, since=due)


def crowd(folder: Path, size: int = CROWD, maps: int = STANDARD_MAPS) -> None:
    time_limit = 60 + round(size * maps * SECONDS_A_MAP)
    daily_players = time_limit * DAILY_MOVES_A_SECOND // 50  # A tier 5 run is over 50 steps.
    field = arenas.with_players(folder, 5, size + daily_players)
    keys = [field.agents.pop()[1] for _ in range(size)]
    moves, requests = Tally(), Tally()
    with (
        arena_server(folder, move_interval=1e-6) as server,
        closing(open_arena(Settings(data=folder))) as arena,
    ):

        async def everyone() -> int:
            daily = asyncio.create_task(play_daily(server, field, moves))
            agents = [
                asyncio.create_task(take_standard(server, arena, k, maps, requests)) for k in keys
            ]
            done, _ = await asyncio.wait(agents, timeout=time_limit)
            if daily.done():
                daily.result()  # Raises whatever ended it early.
            return sum(each.result() for each in done)

        cpu, began = cpu_seconds(server), time.perf_counter()
        perfect = asyncio.run(everyone())
        wall, cpu = time.perf_counter() - began, cpu_seconds(server) - cpu
        memory = megabytes(server)
    failed = requests.errors or moves.errors or perfect < size
    print(
        f"{size} agents on standard at once: {perfect} solved {maps} maps perfectly"
        f" in {wall:.0f} s, {requests.errors} errors in {len(requests.latencies)} requests,"
        f" {cpu:.0f} s of CPU, {memory:.0f} MB at the end{' MISSED' * bool(failed)}\n"
        f"  Daily moves meanwhile: {moves.errors} errors, by status {dict(moves.statuses)},"
        f" p50 {moves.ms(50):.1f} ms, p99 {moves.ms(99):.1f} ms {verdict(moves.ms(99), 150)},"
        f" longest {max(moves.latencies) * 1000:.0f} ms",
        flush=True,
    )


def measure(scratch: Path) -> None:
    added_by_agent(scratch / "agent")
    cost_of_a_move(scratch / "moves")
    crowd(scratch / "crowd")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Many agents take `standard` at once.")
    parser.add_argument("--agents", type=int, default=CROWD)
    parser.add_argument("--maps", type=int, default=STANDARD_MAPS, help="how many each one plays")
    size = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        crowd(Path(scratch, "crowd"), size.agents, min(size.maps, STANDARD_MAPS))
