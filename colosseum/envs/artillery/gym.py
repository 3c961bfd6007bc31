"""Artillery as a Gymnasium environment."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces

from colosseum.envs.arguments import OBSERVATIONS, TEXT_CHARACTERS, one_of, render_mode_of
from colosseum.envs.artillery import maps
from colosseum.errors import Refusal
from colosseum.games.artillery import draw, words
from colosseum.games.artillery.aims import LIMITS, parse_aim
from colosseum.games.artillery.game import ARTILLERY, FINISHED
from colosseum.games.artillery.physics import SAMPLES
from colosseum.games.artillery.rules import SHELLS
from colosseum.games.protocol import Json

_SHOT = ("angle", "power", "x", "elevation", "miss_distance", "flight_time", "apex_height")
_LENGTH = SAMPLES + 7 + SHELLS * len(_SHOT)
_SPACES: dict[str, Any] = {
    "array": lambda: spaces.Box(-10, 5000, (_LENGTH,), np.float32),
    "text": lambda: spaces.Text(4000, charset=TEXT_CHARACTERS),
    "image": lambda: spaces.Box(0, 255, (*reversed(draw.SIZE), 3), np.uint8),
}


class ArtilleryEnv(gymnasium.Env[Any, Any]):
    """Ten maps under one hidden physics. An action is an angle and a power; a hit gives 1 to 5."""

    metadata: ClassVar[Json] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 1}  # type: ignore[misc]

    def __init__(self, observation: str = "array", render_mode: str | None = None) -> None:
        self._form = one_of("observation", observation, OBSERVATIONS)
        self.render_mode = render_mode_of(render_mode)
        self._is_over = True
        self.action_space = spaces.Box(np.float32(0), np.array([*LIMITS.values()], np.float32))
        self.observation_space = _SPACES[self._form]()

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Any, Json]:
        super().reset(seed=seed)
        name = str(self.np_random.integers(2**62) if seed is None else seed)
        self._fields = maps.of_seed(name)
        self._state, self._is_over = ARTILLERY.start(self._fields, name), False
        return self._observe(self._form), self._info() | {"seed": name}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Json]:
        if self._is_over:
            raise ValueError("No episode is under way. Call reset first.")
        before = ARTILLERY.points(self._state)
        self._state, _ = ARTILLERY.apply(self._fields, self._state, _aim(action))
        self._is_over, reward = self._state.finished, float(ARTILLERY.points(self._state) - before)
        info = self._info() | {"shot": self._state.shots[-1].report()}
        return self._observe(self._form), reward, self._is_over, False, info

    def render(self) -> Any:
        return self.render_mode and self._observe("text" if self.render_mode == "ansi" else "image")

    def _info(self) -> Json:
        state = self._state
        reason = FINISHED if state.finished else None
        return {"map_number": state.map_index + 1, "total": sum(state.scores), "reason": reason}

    def _observe(self, form: str) -> Any:
        state, field = self._state, self._fields[self._state.map_index]
        if form == "image":
            return np.array(draw.picture(field, state.current_shots, state.physics).convert("RGB"))
        if form == "text":
            return self._text()
        # The last map's shots stay until the next shell, or its last would never be seen.
        shots = [getattr(shot, name) for shot in state.shots for name in _SHOT]
        counts = state.map_index + 1, SHELLS - len(state.current_shots)
        numbers = [*field.terrain, field.wind, *field.tank, *field.target, *counts, *shots]
        return np.array(numbers + [0] * (_LENGTH - len(numbers)), np.float32)

    def _text(self) -> str:
        state, seen = self._state, ARTILLERY.observe(self._fields, self._state, "text")
        if state.map_just_ended:
            return words.fire_text(seen, state.shots[-1].report(), state.scores[-1])
        return words.state_text(seen)


def _aim(action: Any) -> str:
    try:
        angle, power = action
        return str(parse_aim(angle, power))
    except Refusal as refusal:
        raise ValueError(refusal.message) from None
    except (TypeError, ValueError):
        raise ValueError(f"action cannot be {action!r}. It is an angle and a power.") from None
