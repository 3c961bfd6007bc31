"""Sokoban for an evaluated model."""

from dataclasses import replace

from colosseum.games.protocol import Json
from colosseum.games.sokoban import reading, rules, words
from colosseum.wire.eval_prompt import EvalPrompt
from colosseum.wire.sokoban import tools

# The MCP tools, less all talk of days and ranks. The rules are in the briefing.
_STATE = replace(
    tools.STATE,
    description="Show the board again. Every move already shows it.",
    words=words.state_text,
)
_MOVE = replace(
    tools.MOVE,
    description='Make steps in order, such as "up,up,left": the whole route or a part of it.'
    " A batch stops at the first blocked move. A push that leaves no solution loses the run."
    " Never call this in parallel.",
)
_RETRACE = replace(
    tools.RETRACE,
    description="Take back your last step, which then does not count. Allowed once, and only while"
    " the run is still being played.",
)


def _read(text: str) -> tuple[str, Json] | None:
    match reading.read(text):
        case None:
            return None
        case [rules.RETRACE]:
            return _RETRACE.name, {}
        case [rules.RESIGN]:
            return _MOVE.name, {"resign": True}
        case steps:
            return _MOVE.name, {"moves": "".join(steps)}


PROMPT = EvalPrompt(
    words.BRIEFING,
    _STATE,
    (_STATE, _MOVE, _RETRACE),
    {},
    frozenset({"moves", "direction", "resign", "note"}),
    {
        "tools": "Act by calling move_action, with the whole route or a part of it in `moves`.",
        "text": words.TEXT_INSTRUCTIONS,
    },
    _read,
    lambda state: state["step_budget"] or rules.UNPROVEN_TURNS,
    "steps",
)
