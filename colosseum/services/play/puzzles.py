"""Making puzzles, storing them whole, and keeping the busy ones in memory."""

from contextlib import suppress
from typing import Any, NamedTuple

from colosseum.clock import add_days
from colosseum.errors import unless_unavailable
from colosseum.games.protocol import Game, Json
from colosseum.services.accounts import limits
from colosseum.services.arena import PUZZLE_CACHE_BYTES, Arena, Caller
from colosseum.services.modes import GAMES, MODES, Mode
from colosseum.store import facts, puzzles
from colosseum.store.puzzles import StoredPuzzle

_LAYOUT_BYTES = 32 * 1024


class Puzzle(NamedTuple):
    id: int
    game: Game[Any, Any]
    source: Json
    layout: Json
    content: Any  # The game's own form of it.
    proven: bool  # Whether `content` can judge actions.

    @property
    def memory(self) -> int:
        return min(_LAYOUT_BYTES + self.game.memory(self.content), PUZZLE_CACHE_BYTES)


def get(arena: Arena, puzzle_id: int) -> Puzzle:
    """Quick, and enough to show a puzzle. Acting on one takes `proven`."""
    with arena.puzzles_lock:
        puzzle = arena.puzzles.get(puzzle_id)
    if puzzle:
        return puzzle
    with arena.database.read() as sql:
        stored = puzzles.get(sql, puzzle_id)
    game = GAMES[stored.game]
    content = game.load(stored.layout, None)
    return _remember(arena, Puzzle(puzzle_id, game, stored.source, stored.layout, content, False))


def proven(arena: Arena, puzzle: Puzzle) -> Puzzle:
    """May take a second, so never call it inside a write."""
    if puzzle.proven:
        return puzzle

    def load() -> Any:
        with arena.database.read() as sql:
            proof = puzzles.proof(sql, puzzle.id)
        with suppress(ValueError):  # A proof is only a cache: one that does not load is made again.
            return None if proof is None else puzzle.game.load(puzzle.layout, proof)

    def prove() -> Any:
        seconds = puzzle.game.seconds_to_prove(puzzle.content)
        proof = arena.jobs.run(seconds, puzzle.game.prove, puzzle.layout)
        with unless_unavailable(), arena.database.write() as sql:
            puzzles.put_proof(sql, puzzle.id, proof)
        return puzzle.game.load(puzzle.layout, proof)

    content = arena.jobs.once(f"proof/{puzzle.id}", load, prove)
    return _remember(arena, puzzle._replace(content=content, proven=True))


def find(arena: Arena, key: str) -> Puzzle | None:
    with arena.database.read() as sql:
        puzzle_id = puzzles.id_of(sql, key)
    return get(arena, puzzle_id) if puzzle_id else None


def find_or_make(
    caller: Caller, key: str, game: Game[Any, Any], recipe: Json, source: Json
) -> Puzzle:
    """Return the puzzle stored under `key`. If there is none, it counts as the caller's new map."""
    arena = caller.arena

    def make() -> Puzzle:
        with limits.spending(caller, limits.MAPS):
            layout, proof = arena.jobs.run(game.seconds_to_generate(recipe), game.generate, recipe)
            with arena.database.write() as sql:
                stored = StoredPuzzle(game.name, source, layout)
                puzzle_id = puzzles.add(sql, key, game.version, stored)
                puzzles.put_proof(sql, puzzle_id, proof)
        return get(arena, puzzle_id)

    return arena.jobs.once(f"puzzle/{key}", lambda: find(arena, key), make)


def of_day(arena: Arena, mode: Mode, day: str) -> Puzzle:
    key = f"{mode.name}/{day}"
    if puzzle := find(arena, key):
        return puzzle
    with arena.database.read() as sql:
        salt = facts.read(sql).get("map_salt", "")  # Set once a wrong clock has given maps away.
    recipe = mode.recipe(day) | {"seed": arena.sign(f"puzzle/{mode.name}", day + salt)}
    return find_or_make(Caller(arena), key, mode.game, recipe, {"date": day})


def prepare(arena: Arena, today: str) -> None:
    """Make today's and tomorrow's ranked maps, so that midnight has nothing to wait for."""
    for day in (today, add_days(today, 1)):
        for mode in MODES.values():
            of_day(arena, mode, day)


def _remember(arena: Arena, puzzle: Puzzle) -> Puzzle:
    with arena.puzzles_lock:
        arena.puzzles[puzzle.id] = puzzle
    return puzzle
