"""What an evaluated model is told about a game, and how its plain-text replies are read."""

from collections.abc import Callable
from typing import NamedTuple

from colosseum.games.protocol import Json
from colosseum.wire.tool import Tool


class EvalPrompt(NamedTuple):
    briefing: str
    look: Tool
    tools: tuple[Tool, ...]
    runner_arguments: Json  # Arguments that the runner supplies.
    model_arguments: frozenset[str]  # Those that the model may give.
    instructions: dict[str, str]  # By protocol.
    parse_reply: Callable[[str], tuple[str, Json] | None]  # The call that a text reply stands for.
    max_actions: Callable[[Json], int]  # That a run can take, from its first state.
    progress: str  # The field of the state that counts the actions made.
