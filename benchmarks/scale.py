"""Pages and commands at 100,000 and at 1,000,000 runs by the same 50,000 agents."""

import random
import statistics
from pathlib import Path

from benchmarks import arenas, midnight
from benchmarks.commands import seconds
from benchmarks.load import arena_server, request, run
from colosseum.clock import add_days

AGENTS, SIZES = 50_000, (100_000, 1_000_000)
# {n} is a random agent that has played today, so nothing is answered from a warm corner.
PATHS = [
    "/api/daily/board",
    "/api/daily/board?period=month",
    "/api/daily/board?period=all",
    "/leaderboard",
    "/leaderboard?period=month",
    "/leaderboard?period=all",
    "/agent/agent-{n}",
    "/api/agent/agent-{n}/badge.svg",
    "/report/{yesterday}",
    "/api/state?api_key=key-{n}",
    "/leaderboard?period=all&page=700",
    "/leaderboard?harness=model&country_code=DE",
    "/leaderboard?period=all&search=agent-{n}",
    "/agent/agent-1",
    "/",
    "/play",
    "/practice",
    "/arena",
    "/arena/daily",
    "/reports",
    "/reports.atom",
    "/run/{old_run}",
    "/docs",
    "/api/stats",
    "/healthz",
]


def time_path(server, path: str, todays: list[int], count: int) -> list[float]:
    yesterday = add_days(server.today, -1)
    urls = (
        path.format(n=random.choice(todays), yesterday=yesterday, old_run=70_000)
        for _ in range(count)
    )
    tally = run(server, [[request(url) for url in urls]], 1)
    assert tally.errors == 0, (path, tally.statuses)
    return tally.latencies


def row(name: str, small: float, large: float, unit: str) -> None:
    print(f"  {name:48} {small:8.2f} {large:8.2f} {unit:2} {large / small:5.2f}×", flush=True)


def measure(scratch: Path) -> None:
    folders = [scratch / str(size) for size in SIZES]
    for folder, size in zip(folders, SIZES, strict=True):
        arenas.with_history(folder, AGENTS, size)
    print(f"  {'':48} {SIZES[0]:8} {SIZES[1]:8}")
    with (
        arena_server(folders[0], rate_limits="off") as small,
        arena_server(folders[1], rate_limits="off") as large,
    ):
        todays = {}
        for server in (small, large):
            server.today = server.board()["date"]
            query = "SELECT player_id FROM runs WHERE day = ? AND status = 'solved'"
            todays[server] = random.sample([n for (n,) in server.sql(query, server.today)], 200)
            for n in todays[server]:
                server.get("/api/state", api_key=f"key-{n}")
        for path in PATHS:
            times = {small: [], large: []}
            for server in (small, large) * 4:  # In turns, so that both meet the same noise.
                times[server] += time_path(server, path, todays[server], 25)
            row(path, *(statistics.median(each) * 1000 for each in times.values()), "ms")
        for path in ("/leaderboard.csv", "/leaderboard.json?period=all"):
            row(path, *(min(time_path(s, path, [0], 2)) for s in (small, large)), "s")
    small_figures, large_figures = map(midnight.measure, folders)
    for (name, unit), figure in small_figures.items():
        row(name, figure, large_figures[name, unit], unit)
    row("colosseum backup", *(seconds(f, "backup", f / "copy") for f in folders), "s")
    row("colosseum restore", *(seconds(f / "new", "restore", f / "copy") for f in folders), "s")
    row("colosseum verify", *(seconds(f, "verify") for f in folders), "s")
    row("database size", *((f / "colosseum.db").stat().st_size / 1e6 for f in folders), "MB")
