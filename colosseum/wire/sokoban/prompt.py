"""Sokoban for an evaluated model."""

import re

from colosseum.games.protocol import Json
from colosseum.wire.eval_prompt import EvalPrompt, last_command
from colosseum.wire.sokoban import tools


def _read(text: str) -> tuple[str, Json] | None:
    match last_command(text, "moves?|retrace|resign"):
        case None:
            bare = text.strip() and not re.sub(r"up|down|left|right|[udlr]|\W", "", text.lower())
            return (tools.MOVE.name, {"moves": text.strip(".`* \n")}) if bare else None
        case "retrace", _:
            return tools.RETRACE.name, {}
        case "resign", _:
            return tools.MOVE.name, {"resign": True}
        case _, moves:
            return tools.MOVE.name, {"moves": moves.strip(". \r")}
    return None


PROMPT = EvalPrompt(
    "You are playing Sokoban. Solve it in as few steps as you can. Time does not count.",
    tools.STATE,
    (tools.STATE, tools.MOVE, tools.RETRACE),
    {},
    frozenset({"moves", "direction", "resign", "note"}),
    {
        "tools": "Act by calling move_action, with the whole route or a part of it in `moves`.",
        "text": "End each reply with one line: `MOVES:` and your steps (up, down, left or"
        " right) with commas between them; or `RETRACE`; or `RESIGN`.",
    },
    _read,
    lambda state: state["step_budget"],
    "steps",
)
