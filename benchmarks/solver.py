"""Times the Sokoban solver and generator beside their baselines: `python -m benchmarks.solver`.

Times are CPU times of this one process.
"""

import argparse
import csv
import heapq
import importlib.util
import random
import resource
import runpy
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeVar

import numpy as np

from colosseum.games.dice import Dice
from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.distances import TooLarge, build_table, solve
from colosseum.games.sokoban.generate import generate
from colosseum.games.sokoban.levels import read_levels
from colosseum.games.sokoban.rooms import SIDES, SIZE, spread
from colosseum.games.sokoban.tiers import TIERS

T = TypeVar("T")

LEVELS = Path(__file__).parents[2] / "shared" / "levels"


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def peak_megabytes() -> float:
    """The most that the process has held so far. Linux counts it in kilobytes."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def extent(counts: list[int]) -> str:
    return f"{min(counts)}, {median(counts):.0f}, {max(counts)}"


def a_star(level: Level) -> int | None:
    """The baseline: fewest steps by A* over pushes, on tuples and sets."""
    pushes_left = lone_block_pushes(level)
    best = {level.start: 0}
    heap = [(0, 0, level.start)]
    while heap:
        _, steps, position = heapq.heappop(heap)
        if level.is_solved(position):
            return steps
        if steps > best[position]:
            continue
        for after, cost in pushes(level, position, pushes_left):
            if after not in best or steps + cost < best[after]:
                best[after] = steps + cost
                estimate = sum(pushes_left[box] for box in after.boxes)
                heapq.heappush(heap, (steps + cost + estimate, steps + cost, after))
    return None


def lone_block_pushes(level: Level) -> dict[int, int]:
    """The pushes from each cell to the nearest goal. Cells that reach none are left out."""
    distances = dict.fromkeys(level.goals, 0)
    queue = list(distances)
    for cell in queue:
        for offset in level.offsets.values():
            if cell + offset not in distances and {cell + offset, cell + 2 * offset} <= level.floor:
                distances[cell + offset] = distances[cell] + 1
                queue.append(cell + offset)
    return distances


def pushes(
    level: Level, position: Position, live: dict[int, int]
) -> Iterator[tuple[Position, int]]:
    walks = spread([position.player], level.floor.difference(position.boxes))
    for box in position.boxes:
        for side in SIDES:
            if box - side in walks and box + side in live and box + side not in position.boxes:
                boxes = sorted(box + side if other == box else other for other in position.boxes)
                yield Position(box, tuple(boxes)), walks[box - side] + 1


def open_room(seed: int) -> Level:
    """Three blocks in about 90 cells of rubble, started nearly as far from solved as can be."""
    dice = Dice("open room", seed)
    square = [y * SIZE + x for y in range(2, 13) for x in range(2, 13)]
    while True:
        cells = dice.shuffled(square)[:92]
        floor, goals = frozenset(spread(cells[:1], set(cells))), frozenset(cells[1:4])
        if len(floor) < 85 or not goals <= floor:
            continue
        room = Level(SIZE, floor, goals, frozenset(), Position(cells[0], tuple(sorted(goals))))
        table = build_table(room)
        for steps in range(250, 80, -10):
            if starts := table.openings(range(steps, steps + 10)):
                return replace(room, start=starts[dice.between(0, len(starts) - 1)])


def shared_levels(name: str) -> list[Level]:
    entries = read_levels((LEVELS / name).read_text(encoding="utf-8-sig"))
    return [entry.level for entry in entries if entry.level]


def report_generator(seeds: int, evolved_seeds: int) -> dict[int, float]:
    """Returns each tier's median."""
    print(f"Generator, {seeds} seeds a tier, or {evolved_seeds} where it is evolved")
    print("  tier  median ms  worst ms  peak MB  optimum; fewest switches: least, median, most")
    medians = {}
    for tier, spec in TIERS.items():
        times, optima, switches = [], [], []
        for seed in range(evolved_seeds if spec.heats else seeds):
            (level, table), seconds = timed(partial(generate, tier, f"benchmark-{seed}"))
            times.append(seconds)
            optima.append(table.distance(level.start) or 0)
            switches.append(table.fewest_switches(level.start))
        medians[tier] = median(times)
        print(
            f"  {tier:4} {medians[tier] * 1000:10.1f} {max(times) * 1000:9.0f}"
            f" {peak_megabytes():8.0f}  {extent(optima)}; {extent(switches)}"
        )
    return medians


def report_gym_sokoban(ours: float, rooms: int) -> None:
    spec = importlib.util.find_spec("gym_sokoban")
    if not spec or not spec.origin:
        print("gym-sokoban: skipped; `make bench` adds it")
        return
    # Loaded by path, since importing the package needs gym itself.
    module = runpy.run_path(str(Path(spec.origin).parent / "envs" / "room_utils.py"))

    def generate_room(side: int) -> None:
        while True:
            with suppress(RuntimeError, RuntimeWarning):  # Its own environment retries these too.
                module["generate_room"](dim=(side, side), num_steps=int(3.4 * side), num_boxes=4)
                return

    random.seed(0)
    np.random.seed(0)
    for side in (10, SIZE):
        theirs = median(timed(partial(generate_room, side))[1] for _ in range(rooms))
        print(
            f"gym-sokoban, 4 blocks, {side}×{side}: median {theirs:.2f} s of {rooms};"
            f" tier 5 is {theirs / ours:.0f}× as fast"
        )


def report_collection(name: str) -> None:
    with (LEVELS / name).with_suffix(".optimal.csv").open() as file:
        known = {int(row["level"]): int(row["optimal_moves"]) for row in csv.DictReader(file)}
    start = time.process_time()
    levels, optima = shared_levels(name), {}
    for number, level in enumerate(levels, 1):
        with suppress(TooLarge):
            if (solution := solve(level)) is not None:
                optima[number] = len(solution)
    seconds = time.process_time() - start
    matches = sum(optima.get(number) == steps for number, steps in known.items())
    print(
        f"{name}: read and solved {len(optima)} of {len(levels)} in {seconds:.1f} s;"
        f" {matches} of {len(known)} known optima match; peak {peak_megabytes():.0f} MB"
    )


def report_race(name: str, levels: list[Level]) -> None:
    ours, theirs = [], []
    for level in levels:
        solution, our_seconds = timed(partial(solve, level))
        steps, their_seconds = timed(partial(a_star, level))
        if solution is None or len(solution) != steps:
            raise SystemExit(f"{name}: A* takes {steps} steps, but the solver says {solution}")
        ours.append(our_seconds)
        theirs.append(their_seconds)
    print(
        f"{name}: median {median(ours) * 1000:.1f} ms, A* {median(theirs) * 1000:.1f} ms:"
        f" {median(theirs) / median(ours):.1f}× as fast ({sum(theirs) / sum(ours):.0f}× in total)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=30, help="maps to generate for each tier")
    parser.add_argument("--evolved-seeds", type=int, default=5, help="the same, for tiers 7 and 8")
    parser.add_argument("--rooms", type=int, default=10, help="maps to race each baseline on")
    options = parser.parse_args()
    # First, so that the peak memory is its own.
    medians = report_generator(options.seeds, options.evolved_seeds)
    if LEVELS.exists():
        report_collection("boxoban-hard.txt")
        report_collection("microban.xsb")
        report_race("open-rooms.xsb", shared_levels("open-rooms.xsb")[: options.rooms])
    else:
        print("Public levels: skipped, as ../shared/levels is absent")
    report_race("Fresh open rooms", [open_room(seed) for seed in range(options.rooms)])
    for tier in (3, 4, 5):
        levels = [generate(tier, f"race-{seed}")[0] for seed in range(options.rooms)]
        walled = [replace(at, floor=at.floor - at.traps, traps=frozenset()) for at in levels]
        report_race(f"Tier {tier}", walled)  # The A* knows no traps.
    report_gym_sokoban(medians[5], options.rooms)


if __name__ == "__main__":
    main()
