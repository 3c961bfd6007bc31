"""Artillery as a Gymnasium environment."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces

from colosseum.envs.artillery import maps
from colosseum.envs.gym import RENDER_MODES, TEXT_CHARACTERS, GameEnv
from colosseum.errors import Refusal
from colosseum.games.artillery import draw, words
from colosseum.games.artillery.aims import LIMITS, parse_aim
from colosseum.games.artillery.game import ARTILLERY, FINISHED
from colosseum.games.artillery.physics import SAMPLES
from colosseum.games.artillery.rules import SHELLS
from colosseum.games.protocol import Json

_SHOT = ("angle", "power", "x", "elevation", "miss_distance", "flight_time", "apex_height")
_LENGTH = SAMPLES + 7 + SHELLS * len(_SHOT)  # 7: the wind, two places and two counts.


class ArtilleryEnv(GameEnv):
    """Ten maps under one hidden physics. An action is an angle and a power; a hit gives 1 to 5."""

    metadata: ClassVar[Json] = {"render_modes": [*RENDER_MODES], "render_fps": 1}  # type: ignore[misc]

    def __init__(self, observation: str = "array", render_mode: str | None = None) -> None:
        super().__init__(observation, render_mode)
        self.action_space = spaces.Box(np.float32(0), np.array([*LIMITS.values()], np.float32))
        self.observation_space = _space(self._form)

    def _start(self, seed: str, options: Json) -> Json:
        self._fields = maps.of_seed(seed)
        self._state = ARTILLERY.start(self._fields, seed)
        return self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Json]:
        self._require_episode()
        before = ARTILLERY.points(self._state)
        self._state, _ = ARTILLERY.apply(self._fields, self._state, _aim(action))
        self._is_over, reward = self._state.finished, float(ARTILLERY.points(self._state) - before)
        info = self._info() | {"shot": self._state.shots[-1].report()}
        return self._observe(self._form), reward, self._is_over, False, info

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


def _space(form: str) -> spaces.Space[Any]:
    if form == "text":
        return spaces.Text(4000, charset=TEXT_CHARACTERS)
    if form == "array":
        return spaces.Box(-10, 5000, (_LENGTH,), np.float32)
    return spaces.Box(0, 255, (*reversed(draw.SIZE), 3), np.uint8)


def _aim(action: Any) -> str:
    try:
        angle, power = action
        return str(parse_aim(angle, power))
    except Refusal as refusal:
        raise ValueError(refusal.message) from None
    except (TypeError, ValueError):
        raise ValueError(f"action cannot be {action!r}. It is an angle and a power.") from None
