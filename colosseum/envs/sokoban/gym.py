"""Sokoban as a Gymnasium environment."""

import operator
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces

from colosseum.envs.gym import RENDER_MODES, TEXT_CHARACTERS, GameEnv, one_of
from colosseum.envs.sokoban.maps import UNWINNABLE, LevelFile, Source, Tiers
from colosseum.games.protocol import PLAYING, Json
from colosseum.games.sokoban import draw, rules, words
from colosseum.games.sokoban.board import DIRECTIONS
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.games.sokoban.palette import HOUSE

_ACTIONS = dict(enumerate(DIRECTIONS))


class SokobanEnv(GameEnv):
    """Actions 0 to 3 are up, down, left and right. A solve is worth optimum ÷ steps."""

    metadata: ClassVar[Json] = {"render_modes": [*RENDER_MODES], "render_fps": 6}  # type: ignore[misc]

    def __init__(
        self,
        tier: Tiers = None,
        levels: LevelFile = None,
        observation: str = "array",
        reward: str = "sparse",
        render_mode: str | None = None,
    ) -> None:
        super().__init__(observation, render_mode)
        self._is_dense = one_of("reward", reward, ("sparse", "dense")) == "dense"
        self._source = Source(tier, levels)
        self.action_space = spaces.Discrete(len(_ACTIONS))
        self.observation_space = _space(self._form, self._source.size)

    def _start(self, seed: str, options: Json) -> Json:
        self._map = self._source.pick(seed, options.get("level"))
        self._state, self._distance = SOKOBAN.start(self._map.puzzle, seed), self._map.optimal
        return self._map.answers(self._state)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Json]:
        self._require_episode()
        self._state = state = SOKOBAN.apply(self._map.puzzle, self._state, _direction(action))[0]
        info = self._map.answers(state)
        reward = rules.efficiency(state) / 100
        if self._is_dense:
            reward += self._progress(info["distance"])
        info["reason"] = reason = _ending(state, self._map.optimal)
        self._is_over, truncated = reason is not None, reason in ("budget", "blocked")
        return self._observe(self._form), reward, self._is_over and not truncated, truncated, info

    def _progress(self, distance: int) -> float:
        """Return the share of the optimum that a step gained. A fatal one loses all that was."""
        before, optimal = self._distance, self._map.optimal
        self._distance = max(before, optimal) + 1 if distance == UNWINNABLE else distance
        return (before - self._distance) / optimal

    def _observe(self, form: str) -> Any:
        if form == "text":
            return words.state_text(self._map.seen(self._state))
        level = self._map.level
        cells = draw.codes(level.grid(self._state.position, player_on_node="+"))
        if level.size < self._source.size:  # Walls, so that all of a file's levels have one shape.
            cells = np.pad(cells, (0, self._source.size - level.size))
        return cells if form == "array" else draw.pixels(cells, HOUSE)


def _direction(action: Any) -> str:
    try:
        return _ACTIONS[operator.index(action)]
    except (KeyError, TypeError):
        raise ValueError(
            f"action cannot be {action!r}. It is 0 to 3: up, down, left, right."
        ) from None


def _ending(state: rules.State, optimal: int) -> str | None:
    if state.status != PLAYING:
        return state.reason or state.status
    # A blocked move costs no step, so without this a policy could walk into a wall for ever.
    return "blocked" if state.blocked_moves >= rules.step_budget(optimal) else None


def _space(form: str, size: int) -> spaces.Space[Any]:
    if form == "text":
        return spaces.Text(1000 + 8 * size**2, charset=TEXT_CHARACTERS)
    if form == "array":
        return spaces.Box(0, len(draw.SYMBOLS) - 1, (size, size), np.uint8)
    return spaces.Box(0, 255, (size * draw.CELL, size * draw.CELL, 3), np.uint8)
