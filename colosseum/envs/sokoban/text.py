"""Sokoban for a language model: an episode of many turns, and a reward for a single reply."""

from collections import Counter
from collections.abc import Sequence

from colosseum.envs.sokoban import maps
from colosseum.envs.text import TextEpisode
from colosseum.games.protocol import Json
from colosseum.games.sokoban import reading, rules, words
from colosseum.games.sokoban.board import DIRECTIONS, LEGEND, Level
from colosseum.games.sokoban.distances import TooLarge
from colosseum.games.sokoban.game import SOKOBAN, Map


class SokobanText(TextEpisode):
    game, top_score = SOKOBAN, 100
    briefing, instructions = words.BRIEFING, words.TEXT_INSTRUCTIONS

    def __init__(self, tier: maps.Tiers = None, levels: maps.LevelFile = None) -> None:
        self._source = maps.Source(tier, levels)

    @property
    def puzzle(self) -> Map:
        return self._map.puzzle

    def _choose(self, seed: str) -> None:
        self._map = self._source.pick(seed)

    def _max_actions(self) -> int:
        return rules.step_budget(self.state.optimal)

    def _read(self, reply: str) -> list[str] | None:
        return reading.read(reply)

    def _describe(self) -> str:
        return words.state_text(self._map.seen(self.state))

    def _report(self, made: list[str], blocked: str | None) -> str:
        seen = self._map.seen(self.state)
        if made == [rules.RETRACE]:
            return words.retrace_text(seen)
        return words.moves_text(seen, sum(action in DIRECTIONS for action in made), blocked)

    def _info(self) -> Json:
        return self._map.answers(self.state)


def score_reply(reply: str, grid: Sequence[str] | str) -> float:
    """Return optimum ÷ steps if the reply's moves solve the map, and otherwise 0.

    `grid` is a dataset row's, or the API's. A player who stands on a node is written `+`.
    """
    if not isinstance(reply, str):
        raise ValueError(f"reply must be the model's text, not {type(reply).__name__}.")
    puzzle, actions = _puzzle_of(grid), reading.read(reply) or []
    steps = [action for action in actions if action in DIRECTIONS]
    state, *_ = SOKOBAN.apply_all(puzzle, SOKOBAN.start(puzzle, ""), steps)
    return SOKOBAN.points(state) / 100


def _puzzle_of(grid: Sequence[str] | str) -> Map:
    rows = grid.split() if isinstance(grid, str) else list(map(str, grid))
    count = Counter("".join(rows))
    is_square = {len(row) for row in rows} == {len(rows)} and set(count) <= {*LEGEND, "+"}
    if not is_square or set(rows[0] + rows[-1] + "".join(r[0] + r[-1] for r in rows)) != {"#"}:
        raise ValueError(f"grid must be a walled square of the symbols {' '.join(LEGEND)} +.")
    if count["P"] + count["+"] != 1 or count["B"] != count["G"] + count["+"]:
        raise ValueError("grid needs one player, and as many blocks as nodes.")
    try:
        puzzle = maps.of_level(Level.from_grid(rows), None).puzzle
    except TooLarge as error:
        raise ValueError(f"grid is too large to prove: {error}.") from None
    if not puzzle.solution:
        raise ValueError("grid cannot be solved, or is solved already.")
    return puzzle
