"""The record through which a game offers itself to agents. `registry` lists them."""

from typing import NamedTuple

from colosseum.wire.eval_prompt import EvalPrompt
from colosseum.wire.operation import Operation
from colosseum.wire.replies import Shape
from colosseum.wire.tool import Toolbox


class GameApi(NamedTuple):
    game: str
    operations: tuple[Operation, ...]
    mcp_path: str
    toolbox: Toolbox
    prompt: EvalPrompt
    run_details: type[Shape] = Shape  # The fields that the game adds to a finished run.
