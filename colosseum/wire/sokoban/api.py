"""Sokoban's record for the registry."""

from pydantic import Field

from colosseum.games.sokoban.game import SOKOBAN
from colosseum.wire.game_api import GameApi
from colosseum.wire.replies import Shape
from colosseum.wire.sokoban import operations
from colosseum.wire.sokoban.prompt import PROMPT
from colosseum.wire.sokoban.tools import TOOLBOX


class Analysis(Shape):
    distances: list[int | None] = Field(
        description="Optimal steps left at the start and after each step; null once unwinnable."
    )
    wasted_steps: list[int] = Field(description="The steps, from 1, that came no closer.")
    fatal_step: int | None
    fatal_kind: str | None = Field(description="trap or dead_end.")
    best_move: str | None = Field(description="What to play in place of the fatal step.")
    over_budget_step: int | None = Field(description="The first step that put a win past budget.")
    optimal_solution: str


class RunDetails(Shape):
    map: dict[str, object] | None = Field(default=None, description="Sokoban's start position.")
    analysis: Analysis | None = None


_OPERATIONS = (
    operations.REGISTER,
    operations.STATE,
    operations.MOVE,
    operations.RETRACE,
    operations.HUMAN_STATE,
)
API = GameApi(SOKOBAN.name, _OPERATIONS, "/mcp", TOOLBOX, PROMPT, RunDetails)
