"""Server CPU for one request through each door, beside the usual way of writing it."""

import random
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks import arenas, baselines
from benchmarks.load import Tally, arena_server, request, run
from tests.support.server import Server

ROUNDS, MOVES, READS = 5, 1200, 1200
MODERN = "2026-07-28"
CONNECTIONS = (8, 1)
# Each row's baseline, and the most that it may cost beside that.
TARGETS = {
    "REST move": ("ORM move", 0.4),
    "MCP move, 2025": ("SDK move, 2025", 0.5),
    "MCP move, 2026": ("SDK move, 2026", 0.5),
    "state": ("hello", 3),
    "artillery fifth shot": ("hello", 3),
    "ranked artillery shot": ("hello", 3),
    "badge": ("hello", 3),
    "HTMX move": ("REST move", 2),
}
# A lone move has nobody to share its commit with.
TARGETS_ALONE = TARGETS | {"REST move": ("ORM move", 0.5)}


def rest_move(key: str, direction: str) -> bytes:
    return request("/api/move", {"api_key": key, "direction": direction})


def mcp_move(version: str) -> Callable[[str, str], bytes]:
    def move(key: str, direction: str) -> bytes:
        params = {"name": "move_action", "arguments": {"api_key": key, "direction": direction}}
        headers = {"MCP-Protocol-Version": version, "Accept": "application/json, text/event-stream"}
        if version == MODERN:
            headers |= {"Mcp-Method": "tools/call", "Mcp-Name": "move_action"}
            meta = {"protocolVersion": version, "clientCapabilities": {}}
            params["_meta"] = {f"io.modelcontextprotocol/{k}": v for k, v in meta.items()}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        return request("/mcp", message, headers)

    return move


DOORS = {"": rest_move, ", 2025": mcp_move("2025-11-25"), ", 2026": mcp_move(MODERN)}


def wild_shot() -> str:
    """Steep and weak, so that it misses; never the same twice, so that no cache could help."""
    return f"{random.uniform(70, 110):.1f}:{random.uniform(5, 30):.1f}"


def fifth_shot() -> bytes:
    shots = ",".join(wild_shot() for _ in range(4))
    aim = f"angle={random.uniform(20, 160):.1f}&power={random.uniform(30, 100):.1f}"
    return request(f"/api/arena/fire?map=a{random.randint(1, 10):02}&shots={shots}&{aim}")


def ranked_shot(key: str) -> bytes:
    angle, power = wild_shot().split(":")
    return request(
        "/api/arena/fire", {"api_key": key, "map": "daily", "angle": angle, "power": power}
    )


def our_scripts(field: arenas.Field, runs_each: int) -> dict[str, list[list[bytes]]]:
    """Whole runs, a step a request: pushes, first moves and the ranking of each win are all in."""

    def take() -> list[tuple[str, str]]:
        return [field.agents.pop() for _ in range(runs_each)]

    def htmx(run_id: int, cookie: str, turn: int, move: str) -> bytes:
        form = f"run={run_id}&puzzle={field.puzzle_id}&turn={turn}&moves={move}"
        headers = {"Cookie": f"colosseum={cookie}", "Sec-Fetch-Site": "same-origin"}
        return request("/play/act?mode=daily", form, headers)

    ranked, idle, visitors = take(), take(), [field.people.pop() for _ in range(runs_each)]
    scripts = {
        f"{'MCP' if era else 'REST'} move{era}": [
            [door(key, move) for move in field.solution] for _, key in (take() if era else ranked)
        ]
        for era, door in DOORS.items()
    }
    repeats = READS // runs_each
    return scripts | {
        "HTMX move": [
            [htmx(*who, *step) for step in enumerate(field.solution)] for who in visitors
        ],
        "state": [[request(f"/api/state?api_key={key}")] * repeats for _, key in idle],
        "badge": [[request(f"/api/agent/{name}/badge.svg")] * repeats for name, _ in ranked],
        "artillery fifth shot": [[fifth_shot()] for _ in range(READS)],
        "ranked artillery shot": [[ranked_shot(key) for _ in range(30)] for _, key in idle],
    }


def their_scripts(door: Callable[[str, str], bytes]) -> list[list[bytes]]:
    return [
        [door(f"key{n}", "up")] * (MOVES // 2 // baselines.AGENTS) for n in range(baselines.AGENTS)
    ]


def baseline(folder: Path, kind: str) -> closing[Server]:
    folder.mkdir(parents=True)
    return closing(Server(folder, [sys.executable, "-m", "benchmarks.baselines", kind, "{port}"]))


def measure_tier(scratch: Path, tier: int, runs_each: int) -> None:
    batches = 2 * ROUNDS + 1
    field = arenas.with_players(
        scratch / "arena", tier, 4 * batches * runs_each, batches * runs_each
    )
    with (
        # The throttle does all its work, with an interval too short to refuse anyone.
        arena_server(scratch / "arena", move_interval=1e-6) as ours,
        baseline(scratch / "orm", "orm") as orm,
        baseline(scratch / "sql", "sql") as sql,
        baseline(scratch / "sdk", "mcp") as sdk,
    ):

        def one_round(connections: int) -> dict[str, Tally]:
            work = {"hello": (orm, [[request("/healthz")]] * READS)}
            work["plain SQL move"] = sql, their_scripts(rest_move)
            for era, door in DOORS.items():
                work[f"{'SDK' if era else 'ORM'} move{era}"] = (
                    sdk if era else orm,
                    their_scripts(door),
                )
            work |= {name: (ours, each) for name, each in our_scripts(field, runs_each).items()}
            return {
                name: run(server, scripts, connections) for name, (server, scripts) in work.items()
            }

        one_round(16)  # Warms every worker.
        for connections in CONNECTIONS:
            print(f"\nTier {tier} ({len(field.solution)} steps), {connections} connections")
            rounds = [one_round(connections) for _ in range(ROUNDS)]
            report(rounds, TARGETS_ALONE if connections == 1 else TARGETS)
        one_off(ours)


def report(rounds: list[dict[str, Tally]], targets: dict[str, tuple[str, float]]) -> None:
    figures = defaultdict(list)
    for tallies in rounds:
        for name, tally in tallies.items():
            assert tally.errors == 0, (name, tally.statuses)
            ratio = tally.cpu_us / tallies[targets.get(name, (name,))[0]].cpu_us
            figures[name].append(
                (tally.cpu_us, tally.per_second, tally.ms(50), tally.ms(99), ratio)
            )
    print(f"  {'':22} {'CPU µs':>7} {'per s':>6} {'p50 ms':>7} {'p99 ms':>7}")
    for name, samples in figures.items():
        cpu, rate, p50, p99, ratio = map(statistics.median, zip(*samples, strict=True))
        line = f"  {name:22} {cpu:7.0f} {rate:6.0f} {p50:7.2f} {p99:7.1f}"
        if name in targets:
            against, most = targets[name]
            line += f"  {ratio:.2f}× {against} (at most {most}){' MISSED' * (ratio > most)}"
        print(line, flush=True)
    ratio = statistics.median(r["REST move"].cpu_us / r["plain SQL move"].cpu_us for r in rounds)
    print(f"  A REST move costs {ratio:.2f}× the plain SQL move, which has no game in it.")


def one_off(server: Server) -> None:
    newcomers = [server.register(f"new-{number}") for number in range(40)]
    urls = [agent.state(mode="visual")["image_url"].removeprefix(server.url) for agent in newcomers]
    png = run(server, [[request(url)] * 10 for url in urls], 1)
    print(f"\n  Visual PNG: {png.ms(50):.2f} ms, {png.largest / 1000:.1f} KB, {png.errors} errors")
    opens = [[request(f"/api/arena/state?map=daily&api_key={agent.key}")] for agent in newcomers]
    print(f"  Opening a ranked artillery run: {run(server, opens, 1).ms(50):.2f} ms")


def measure(scratch: Path) -> None:
    measure_tier(scratch / "small", tier=3, runs_each=48)
    measure_tier(scratch / "large", tier=5, runs_each=16)
