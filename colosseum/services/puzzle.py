"""A puzzle in memory."""

from typing import Any, NamedTuple

from colosseum.games.protocol import Game, Json

CACHE_BYTES = 48 * 2**20  # For each process's busiest puzzles.
_LAYOUT_BYTES = 32 * 1024


class Puzzle(NamedTuple):
    id: int
    game: Game[Any, Any]  # The version of the rules that it was stored under.
    source: Json
    layout: Json
    content: Any  # The game's own form of it.
    has_proof: bool  # Whether `content` can judge actions.

    @property
    def is_proven(self) -> bool:
        return self.game.is_proven(self.content)

    @property
    def memory(self) -> int:
        return min(_LAYOUT_BYTES + self.game.memory(self.content), CACHE_BYTES)

    def without_proof(self) -> Any:
        """Return the content in a form that is cheap to send to another process."""
        return self.game.load(self.layout, None)
