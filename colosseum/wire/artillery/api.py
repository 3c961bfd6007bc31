"""Artillery's record for the registry."""

from pydantic import Field

from colosseum.games.artillery.game import ARTILLERY
from colosseum.wire.artillery import operations
from colosseum.wire.artillery.prompt import PROMPT
from colosseum.wire.artillery.tools import MCP_PATH, TOOLBOX
from colosseum.wire.game_api import GameApi
from colosseum.wire.replies import Shape


class RunDetails(Shape):
    maps: list[dict[str, object]] | None = Field(
        default=None, description="Artillery's, as played."
    )


_OPERATIONS = operations.OVERVIEW, operations.BASELINES, operations.STATE, operations.FIRE
API = GameApi(ARTILLERY.name, _OPERATIONS, MCP_PATH, TOOLBOX, PROMPT, RunDetails)
