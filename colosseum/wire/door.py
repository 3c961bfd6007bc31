"""The record through which a game offers itself to agents. `registry` lists them."""

from typing import NamedTuple

from colosseum.wire.operation import Operation
from colosseum.wire.replies import Shape
from colosseum.wire.script import Script
from colosseum.wire.tool import Toolbox


class GameDoor(NamedTuple):
    game: str
    operations: tuple[Operation, ...]
    mcp_path: str
    toolbox: Toolbox
    script: Script
    run_details: type[Shape] = Shape  # The fields that the game adds to a finished run.
