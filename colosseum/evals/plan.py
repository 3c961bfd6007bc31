"""What an evaluation was asked to do. Stored with it, and so never holding a key."""

from typing import Any

from pydantic import BaseModel

from colosseum.evals.suites import DEFAULT_SEED
from colosseum.games.registry import DEFAULT_MODE, GAMES
from colosseum.games.spec import GameSpec


class Plan(BaseModel, frozen=True):
    game: str = DEFAULT_MODE.game
    suite: str = "quick"
    seed: str = DEFAULT_SEED
    tiers: tuple[int, ...] = ()
    model: str | None = None
    bot: str | None = None
    base_url: str | None = None
    protocol: str = "tools"
    view: str = "text"
    temperature: float | None = None
    max_tokens: int | None = None
    extra_body: dict[str, Any] = {}
    input_price: float | None = None  # For a million tokens, as is the next.
    output_price: float | None = None

    @property
    def player(self) -> str:
        return self.model or f"bot:{self.bot}"

    @property
    def spec(self) -> GameSpec:
        return GAMES[self.game]
