"""Artillery's record for the registry."""

from pydantic import Field

from colosseum.games.artillery.game import ARTILLERY
from colosseum.wire.artillery import operations
from colosseum.wire.artillery.script import SCRIPT
from colosseum.wire.artillery.tools import TOOLBOX
from colosseum.wire.door import GameDoor
from colosseum.wire.replies import Shape


class RunDetails(Shape):
    maps: list[dict[str, object]] | None = Field(
        default=None, description="Artillery's, as played."
    )


_OPERATIONS = operations.OVERVIEW, operations.BASELINES, operations.STATE, operations.FIRE
DOOR = GameDoor(ARTILLERY.name, _OPERATIONS, "/api/arena/mcp", TOOLBOX, SCRIPT, RunDetails)
