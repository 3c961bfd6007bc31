"""Making puzzles, storing them whole, and keeping the busy ones in memory."""

from contextlib import suppress
from typing import Any, NamedTuple

from colosseum.games.protocol import Game, Json
from colosseum.services.arena import PUZZLE_CACHE_BYTES, Arena
from colosseum.services.modes import GAMES, MODES, Mode
from colosseum.store import puzzles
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
    with arena.database.read() as sql:
        proof = puzzles.proof(sql, puzzle.id)
    content = None
    if proof is not None:
        with suppress(ValueError):  # A proof is only a cache: one that does not load is made again.
            content = puzzle.game.load(puzzle.layout, proof)
    if content is None:
        proof = arena.workshop.run(puzzle.game.prove, puzzle.layout)
        with arena.database.write() as sql:
            puzzles.put_proof(sql, puzzle.id, proof)
        content = puzzle.game.load(puzzle.layout, proof)
    return _remember(arena, puzzle._replace(content=content, proven=True))


def find(arena: Arena, key: str) -> Puzzle | None:
    with arena.database.read() as sql:
        puzzle_id = puzzles.id_of(sql, key)
    return get(arena, puzzle_id) if puzzle_id else None


def make(arena: Arena, key: str, game: Game[Any, Any], recipe: Json, source: Json) -> Puzzle:
    """Generate outside the write lock; if another process got there first, use its puzzle."""
    layout, proof = arena.workshop.run(game.generate, recipe)
    with arena.database.write() as sql:
        puzzle_id = puzzles.add(sql, key, game.version, StoredPuzzle(game.name, source, layout))
        puzzles.put_proof(sql, puzzle_id, proof)
    return get(arena, puzzle_id)


def of_day(arena: Arena, mode: Mode, day: str) -> Puzzle:
    key = f"{mode.name}/{day}"
    return find(arena, key) or make_for_day(arena, key, mode, day)


def make_for_day(arena: Arena, key: str, mode: Mode, day: str) -> Puzzle:
    recipe = mode.recipe(day) | {"seed": arena.sign(f"puzzle/{mode.name}", day)}
    return make(arena, key, mode.game, recipe, {"date": day})


def prepare(arena: Arena, day: str) -> None:
    for mode in MODES.values():
        of_day(arena, mode, day)


def _remember(arena: Arena, puzzle: Puzzle) -> Puzzle:
    with arena.puzzles_lock:
        arena.puzzles[puzzle.id] = puzzle
    return puzzle
