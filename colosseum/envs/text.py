"""An episode for a language model, in the words and under the limits of an evaluation."""

import secrets
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from colosseum.errors import Refusal
from colosseum.games.conversation import (
    SPARE_TURNS,
    limit_reached,
    nothing_happened,
    with_instructions,
)
from colosseum.games.protocol import PLAYING, Game, Json


class Turn(NamedTuple):
    message: str  # For the model to read next.
    reward: float
    terminated: bool
    truncated: bool
    info: Json


def opening(briefing: str, board: str, instructions: str) -> list[Json]:
    """Return the chat messages that an evaluation's text protocol begins with."""
    return [
        {"role": role, "content": with_instructions(text, instructions)}
        for role, text in (("system", briefing), ("user", board))
    ]


class TextEpisode(ABC):
    """Takes a model's replies. Over an episode, the rewards add up to its score out of 1."""

    game: Game[Any, Any]
    top_score: int
    briefing: str
    instructions: str
    state: Any = None
    _is_over = True

    def reset(self, seed: int | str | None = None) -> list[Json]:
        """Start on the seed's map, or a random one, and return the opening chat messages."""
        seed = secrets.token_hex(8) if seed is None else str(seed)
        self._choose(seed)
        self.state = self.game.start(self.puzzle, seed)
        self._moved: list[bool] = []
        self._most_turns, self._is_over = self._max_actions() + SPARE_TURNS, False
        return opening(self.briefing, self._describe(), self.instructions)

    def step(self, reply: str) -> Turn:
        """Play what the reply commands. If that cannot be read, the model is asked again."""
        if self._is_over:
            raise ValueError("No episode is under way. Call reset first.")
        if not isinstance(reply, str):
            raise ValueError(f"reply must be the model's text, not {type(reply).__name__}.")
        before, actions = self.state, self._read(reply)
        message = self._play(actions) if actions else nothing_happened(self.instructions)
        outcome = self.game.outcome(self.state, 0.0)
        self._moved.append(outcome.steps != self.game.outcome(before, 0.0).steps)
        limit = limit_reached(self._moved, bool(actions), self._most_turns)
        reason = outcome.reason or (limit if outcome.status == PLAYING else outcome.status)
        self._is_over = reason is not None
        terminated = outcome.status != PLAYING and reason != "budget"
        reward = (self.game.points(self.state) - self.game.points(before)) / self.top_score
        info = self._info() | {"readable": bool(actions), "reason": reason}
        return Turn(message, reward, terminated, self._is_over and not terminated, info)

    def _play(self, actions: list[str]) -> str:
        try:
            self.state, made, blocked = self.game.apply_all(self.puzzle, self.state, actions)
        except Refusal as refusal:
            return f"{refusal.code}: {refusal.message}"
        return self._report(made, blocked)

    @property
    @abstractmethod
    def puzzle(self) -> Any: ...

    @abstractmethod
    def _choose(self, seed: str) -> None: ...

    @abstractmethod
    def _max_actions(self) -> int: ...

    @abstractmethod
    def _read(self, reply: str) -> list[str] | None: ...

    @abstractmethod
    def _describe(self) -> str: ...

    @abstractmethod
    def _report(self, made: list[str], blocked: str | None) -> str: ...

    @abstractmethod
    def _info(self) -> Json: ...
