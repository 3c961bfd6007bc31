"""Which maps an evaluation plays."""

import hashlib
from collections.abc import Sequence
from typing import Any

from colosseum.errors import Refusal
from colosseum.games.protocol import Game
from colosseum.games.spec import GameSpec
from colosseum.services.arena import Arena, Caller
from colosseum.services.play import packs, puzzles
from colosseum.services.puzzle import Puzzle
from colosseum.store.evaluations import Task

DEFAULT_SEED = "v1"


def tasks(arena: Arena, game: GameSpec, name: str, seed: str, tiers: Sequence[int]) -> list[Task]:
    """Return the puzzles of a suite or a pack, in the order that they are played."""
    exam, suite = game.exam, game.exam.suites.get(name)
    if tiers and not (suite and suite.tiers):
        raise Refusal("invalid_tiers", f"--tiers does not go with {game.title}'s {name} suite.")
    if suite is None and not exam.takes_packs:
        raise Refusal("invalid_suite", f"{game.title}'s suites are {' and '.join(exam.suites)}.")
    if suite is None:
        with arena.database.read() as sql:
            levels = packs.levels(sql, name)
        return [Task(f"level {n.number}", 0, f"eval/{n.number}", n.puzzle_id) for n in levels]
    # Tiers take turns, so that an evaluation that stops early still covers them all.
    return [
        Task(f"tier {tier} map {n}" if tier else f"run {n}", tier, f"eval/{seed}/{n}", None)
        for n in range(1, suite.size + 1)
        for tier in tiers or suite.tiers or [0]
    ]


def fingerprint(arena: Arena, rules: Game[Any, Any], suite: Sequence[Task]) -> str:
    """Return a hash of the suite's maps. Golden tests hold each seed to its map."""
    maps = [
        puzzles.get(arena, task.puzzle_id).layout["grid"] if task.puzzle_id else task[1:3]
        for task in suite
    ]
    return hashlib.sha256(repr((rules.name, rules.version, maps)).encode()).hexdigest()[:16]


def puzzle_of(arena: Arena, rules: Game[Any, Any], task: Task) -> Puzzle:
    if task.puzzle_id:
        return puzzles.get(arena, task.puzzle_id)
    return puzzles.of_seed(Caller(arena), rules, task.tier, task.seed)
