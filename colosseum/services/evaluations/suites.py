"""Which maps an evaluation plays."""

import hashlib
from collections.abc import Sequence
from typing import Any

from colosseum.errors import Refusal, quoted
from colosseum.games.protocol import Game
from colosseum.games.spec import GameSpec, map_seed
from colosseum.phrases import either, phrase
from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations.plan import Plan
from colosseum.services.puzzle import Puzzle
from colosseum.services.runs import packs, puzzles
from colosseum.store.evaluations import Task


def tasks(arena: Arena, plan: Plan) -> list[Task]:
    """Return the plays of a suite or a pack, in order. A larger suite begins with a smaller."""
    return repeated(_maps(arena, plan), plan.epochs)


def require_known(game: GameSpec, suite: str) -> None:
    """Refuse anything but one of the game's own suites."""
    if suite not in (known := game.eval_spec.suites):
        message = phrase(
            "%(game)s has no suite %(suite)s. Use %(known)s.",
            game=game.title,
            suite=quoted(suite),
            known=either(known),
        )
        raise Refusal("invalid_suite", message)


def repeated(maps: Sequence[Task], epochs: int) -> list[Task]:
    return [task._replace(epoch=epoch) for epoch in range(1, epochs + 1) for task in maps]


def _maps(arena: Arena, plan: Plan) -> list[Task]:
    title, eval_spec = plan.spec.title, plan.spec.eval_spec
    suite = eval_spec.suites.get(plan.suite)
    if plan.tiers and not (suite and suite.tiers and set(plan.tiers) <= set(eval_spec.tiers)):
        message = phrase(
            "Those tiers do not go with %(game)s's %(suite)s suite.", game=title, suite=plan.suite
        )
        raise Refusal("invalid_tiers", message)
    if not eval_spec.takes_packs:
        require_known(plan.spec, plan.suite)
    if suite is None:
        with arena.database.read() as sql:
            levels = packs.levels(sql, plan.suite, limit=plan.maps or -1)
        return [
            Task(f"level {n.number}", 0, f"eval/{n.number}", n.puzzle_id, proven=bool(n.optimal))
            for n in levels
        ]
    # Tiers take turns, so that an evaluation that stops early still covers them all.
    return [
        Task(f"tier {tier} map {n}" if tier else f"run {n}", tier, map_seed(plan.seed, n), None)
        for n in range(1, (plan.maps or suite.size) + 1)
        for tier in plan.tiers or suite.tiers or [0]
    ]


def identity(arena: Arena, task: Task) -> object:
    """Return what is the same for the same map anywhere. Golden tests hold each seed to its map."""
    if task.puzzle_id:
        grid = puzzles.get(arena, task.puzzle_id).layout["grid"]
        return grid if task.proven else ("unproven", grid)
    return task.tier, task.seed


def fingerprint(arena: Arena, rules: Game[Any, Any], suite: Sequence[Task]) -> str:
    """Return a hash of the suite's maps, however often each is played."""
    maps = [identity(arena, task) for task in suite if task.epoch == 1]
    return hashlib.sha256(repr((rules.name, rules.version, maps)).encode()).hexdigest()[:16]


def puzzle_of(arena: Arena, rules: Game[Any, Any], task: Task) -> Puzzle:
    if task.puzzle_id:
        return puzzles.get(arena, task.puzzle_id)
    return puzzles.of_seed(Caller(arena), rules, task.tier, task.seed)
