"""What the Gymnasium environments share."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

import gymnasium

from colosseum.games.protocol import Json

RENDER_MODES = {"ansi": "text", "rgb_array": "image"}  # Each with the observation that it shows.
TEXT_CHARACTERS = frozenset(map(chr, (10, *range(32, 127))))


def one_of(name: str, value: object, options: Collection[str]) -> str:
    """Return the option that the value names, in any letter case; or raise ValueError."""
    if (chosen := str(value).strip().lower()) not in options:
        raise ValueError(f"{name} cannot be {value!r}. It is one of {', '.join(options)}.")
    return chosen


class GameEnv(gymnasium.Env[Any, Any], ABC):
    """An environment whose maps come from a seed, and are seen as an array, text or an image."""

    def __init__(self, observation: str, render_mode: str | None) -> None:
        self._form = one_of("observation", observation, ("array", "text", "image"))
        self.render_mode = render_mode and one_of("render_mode", render_mode, RENDER_MODES)
        self._is_over = True

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Any, Json]:
        """Start on the map of that seed, or of a random one."""
        super().reset(seed=seed)
        map_seed = str(self.np_random.integers(2**62) if seed is None else seed)
        info = self._start(map_seed, options or {})
        self._is_over = False
        return self._observe(self._form), info | {"reason": None, "seed": map_seed}

    def render(self) -> Any:
        return self.render_mode and self._observe(RENDER_MODES[self.render_mode])

    def _require_episode(self) -> None:
        if self._is_over:
            raise ValueError("No episode is under way. Call reset first.")

    @abstractmethod
    def _start(self, seed: str, options: Json) -> Json:
        """Set up the seed's map, and return the first `info`."""

    @abstractmethod
    def _observe(self, form: str) -> Any:
        """Return the present state as an `array`, `text` or an `image`."""
