"""Which maps an evaluation plays."""

import hashlib
from collections.abc import Sequence

from colosseum.errors import Refusal
from colosseum.games.artillery.game import ARTILLERY
from colosseum.games.sokoban.tiers import TIERS
from colosseum.services.arena import Arena, Caller
from colosseum.services.modes import GAMES
from colosseum.services.play import packs, puzzles
from colosseum.services.play.puzzles import Puzzle
from colosseum.services.sokoban import practice
from colosseum.store.evaluations import Task

DEFAULT_SEED = "v1"
_SOKOBAN = {"quick": ((1, 2, 3), 8), "standard": (tuple(TIERS), 20)}  # Tiers, and maps in each.
_ARTILLERY_RUNS = {"quick": 5, "standard": 20}


def tasks(arena: Arena, game: str, suite: str, seed: str, tiers: Sequence[int]) -> list[Task]:
    if tiers and (game == ARTILLERY.name or suite not in _SOKOBAN):
        raise Refusal("invalid_tiers", "--tiers goes with Sokoban's quick or standard suite.")
    if game == ARTILLERY.name:
        if suite not in _ARTILLERY_RUNS:
            raise Refusal("invalid_suite", "Artillery's suites are quick and standard.")
        numbers = range(1, _ARTILLERY_RUNS[suite] + 1)
        return [Task(f"run {n}", 0, f"eval/{seed}/{n}", None) for n in numbers]
    if suite not in _SOKOBAN:
        with arena.database.read() as sql:
            levels = packs.levels(sql, suite)
        return [Task(f"level {n.number}", 0, f"eval/{n.number}", n.puzzle_id) for n in levels]
    usual_tiers, size = _SOKOBAN[suite]
    # Tiers take turns, so that an evaluation that stops early still covers them all.
    return [
        Task(f"tier {tier} map {n}", tier, f"eval/{seed}/{n}", None)
        for n in range(1, size + 1)
        for tier in tiers or usual_tiers
    ]


def fingerprint(arena: Arena, game: str, suite: Sequence[Task]) -> str:
    """Golden tests hold each seed to its map, so a seed stands for one; a pack's map is read."""
    maps = [
        puzzles.get(arena, task.puzzle_id).layout["grid"] if task.puzzle_id else task[1:3]
        for task in suite
    ]
    return hashlib.sha256(repr((game, GAMES[game].version, maps)).encode()).hexdigest()[:16]


def puzzle_of(arena: Arena, game: str, task: Task) -> Puzzle:
    if task.puzzle_id:
        return puzzles.get(arena, task.puzzle_id)
    if game != ARTILLERY.name:
        return practice.of_tier(Caller(arena), task.tier, task.seed)
    key = f"{task.seed}/artillery"
    return puzzles.find_or_make(Caller(arena), key, ARTILLERY, {"seed": task.seed}, {})
