"""Making puzzles, storing them whole, and keeping the busy ones in memory."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from colosseum.clock import add_days
from colosseum.errors import try_later, unless_unavailable
from colosseum.games.protocol import Game, Json
from colosseum.games.registry import GAMES, MODES, rules_of
from colosseum.games.spec import Mode
from colosseum.phrases import phrase
from colosseum.services import jobs
from colosseum.services.accounts import limits
from colosseum.services.arena import Arena, Caller
from colosseum.services.puzzle import Puzzle
from colosseum.services.runs import bulk
from colosseum.store import best_solves, facts, puzzles

PATIENCE = {"human": 0.5, "agent": 25.0}  # Seconds that a request waits for a slow map.


def get(arena: Arena, puzzle_id: int) -> Puzzle:
    """Return a puzzle, ready to be shown. Acting on one takes `with_proof`."""
    with arena.puzzles_lock:
        puzzle = arena.puzzles.get(puzzle_id)
    if puzzle:
        return puzzle
    with arena.database.read() as sql:
        stored = puzzles.get(sql, puzzle_id)
    game = rules_of(stored.game, stored.rules_version)
    content = game.load(stored.layout, None)
    return _remember(arena, Puzzle(puzzle_id, game, stored.source, stored.layout, content, False))


def with_proof(arena: Arena, puzzle: Puzzle) -> Puzzle:
    """Return the puzzle with its proof. That may take seconds, so never call it in a write."""
    if puzzle.has_proof:
        return puzzle

    def load() -> Any:
        with arena.database.read() as sql:
            proof = puzzles.proof(sql, puzzle.id)
        with suppress(ValueError):  # A proof is only a cache: one that does not load is made again.
            return None if proof is None else puzzle.game.load(puzzle.layout, proof)

    def prove() -> Any:
        seconds = puzzle.game.seconds_to_prove(puzzle.content)
        proof = arena.jobs.run(seconds, puzzle.game.prove, puzzle.layout)
        with unless_unavailable(), bulk.write(arena) as sql:
            puzzles.put_proof(sql, puzzle.id, proof)
        return puzzle.game.load(puzzle.layout, proof)

    content = arena.jobs.once(f"proof/{puzzle.id}", load, prove)
    return _remember(arena, puzzle._replace(content=content, has_proof=True))


def best_known(arena: Arena, puzzle: Puzzle) -> int | None:
    """Return the steps of an unproven puzzle's shortest known solve, if it has one."""
    if puzzle.is_proven:
        return None
    with arena.database.read() as sql:
        return best_solves.steps(sql, puzzle.id)


def find(arena: Arena, key: str) -> Puzzle | None:
    with arena.database.read() as sql:
        puzzle_id = puzzles.id_of(sql, key)
    return get(arena, puzzle_id) if puzzle_id else None


def find_or_make(
    caller: Caller, key: str, game: Game[Any, Any], recipe: Json, source: Json
) -> Puzzle:
    """Return the puzzle stored under `key`. If there is none, it counts as the caller's new map."""
    arena, name, seconds = caller.arena, f"puzzle/{key}", game.seconds_to_generate(recipe)

    def make(payer: Caller) -> Puzzle:
        with limits.spending(payer, limits.MAPS):
            layout, proof = arena.jobs.run(seconds, game.generate, recipe)
            with bulk.write(arena) as sql:
                puzzle_id = puzzles.add(sql, key, game.name, game.version, source, layout)
                puzzles.put_proof(sql, puzzle_id, proof)
        return get(arena, puzzle_id)

    def once(payer: Caller) -> Puzzle:
        return arena.jobs.once(name, partial(find, arena, key), partial(make, payer))

    if seconds < jobs.SLOW:
        return once(caller)
    return find(arena, key) or _when_ready(caller, name, partial(once, Caller(arena)), seconds)


def _when_ready(caller: Caller, name: str, make: Callable[[], Puzzle], seconds: float) -> Puzzle:
    """Return a slow map, or say when to ask again. A page does so at once, to show progress."""
    patience = PATIENCE.get(caller.kind, PATIENCE["agent"])
    try:
        return caller.arena.jobs.slowly(
            name, make, patience, partial(limits.spend, caller, limits.SLOW_MAPS)
        )
    except TimeoutError:
        message = phrase(
            "This map is still being made and proven. One takes about %(seconds)d s.",
            seconds=round(seconds),
        )
        raise try_later("map_not_ready", message, 503, 1) from None


def of_seed(caller: Caller, game: Game[Any, Any], tier: int, seed: str) -> Puzzle:
    """Return the unranked puzzle that a seed gives. `tier` is 0 in a game that has none."""
    key, recipe = f"practice/{game.name}-{game.version}/{tier}/{seed}", {"tier": tier, "seed": seed}
    return find_or_make(caller, key, game, recipe, {"seed": seed} if tier else {})


def of_day(arena: Arena, mode: Mode, day: str) -> Puzzle:
    """Return a mode's ranked puzzle for that day."""
    key = f"{mode.name}/{day}"
    if puzzle := find(arena, key):
        return puzzle
    with arena.database.read() as sql:
        salt = facts.read(sql).get("map_salt", "")  # Set once a wrong clock has given maps away.
    recipe = mode.recipe(day) | {"seed": arena.sign(f"puzzle/{mode.name}", day + salt)}
    return find_or_make(Caller(arena), key, GAMES[mode.game].rules, recipe, {"date": day})


def prepare(arena: Arena, today: str) -> None:
    """Make today's and tomorrow's ranked maps, so that midnight has nothing to wait for."""
    for day in (today, add_days(today, 1)):
        for mode in MODES.values():
            of_day(arena, mode, day)


def _remember(arena: Arena, puzzle: Puzzle) -> Puzzle:
    with arena.puzzles_lock:
        arena.puzzles[puzzle.id] = puzzle
    return puzzle
