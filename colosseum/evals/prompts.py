"""Everything that a model is told, and how its plain-text replies are read.

Any change to what a model sees, here or in the tools' words, needs a new VERSION.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from colosseum.games.protocol import Json
from colosseum.wire.artillery import replies as artillery_replies
from colosseum.wire.artillery import tools as artillery
from colosseum.wire.sokoban import tools as sokoban
from colosseum.wire.tool import Tool

VERSION = 1
_NUMBER = r"(\d+(?:\.\d+)?)"


class Script(NamedTuple):
    briefing: str
    look: Tool
    tools: tuple[Tool, ...]
    fixed: Json  # Arguments that the runner supplies.
    offered: frozenset[str]  # Those that the model may give.
    how: dict[str, str]  # By protocol.
    read: Callable[[str], tuple[str, Json] | None]  # The call that a text reply stands for.


def _last_command(text: str, names: str) -> tuple[str, str] | None:
    """The last line such as `MOVES: up`, outside any thinking and despite any Markdown."""
    answer = re.sub(r"[*`]", "", text.rpartition("</think>")[2])
    pattern = rf"\b({names})[ \t]*:\s*(.*)|^[^\w\n]*({names})[^\w:\n]*$"
    found = re.findall(pattern, answer, re.IGNORECASE | re.MULTILINE)
    return ((found[-1][0] or found[-1][2]).lower(), found[-1][1]) if found else None


def _read_sokoban(text: str) -> tuple[str, Json] | None:
    match _last_command(text, "moves?|retrace|resign"):
        case None:
            bare = text.strip() and not re.sub(r"up|down|left|right|[udlr]|\W", "", text.lower())
            return (sokoban.MOVE.name, {"moves": text.strip(".`* \n")}) if bare else None
        case "retrace", _:
            return sokoban.RETRACE.name, {}
        case "resign", _:
            return sokoban.MOVE.name, {"resign": True}
        case _, moves:
            return sokoban.MOVE.name, {"moves": moves.strip(". \r")}
    return None


def _read_artillery(text: str) -> tuple[str, Json] | None:
    _, rest = _last_command(text, "fire") or ("", "")
    numbers = re.findall(_NUMBER, rest)
    if len(numbers) != 2:
        return None
    angle, power = numbers[::-1] if re.search("power.*angle", rest, re.IGNORECASE) else numbers
    return artillery.FIRE.name, {"angle": angle, "power": power}


_ARTILLERY_RULES = ("field", "aim", "physics", "feedback", "score")
SCRIPTS = {
    "sokoban": Script(
        "You are playing Sokoban. Solve it in as few steps as you can. Time does not count.",
        sokoban.STATE,
        (sokoban.STATE, sokoban.MOVE, sokoban.RETRACE),
        {},
        frozenset({"moves", "direction", "resign", "note"}),
        {
            "tools": "Act by calling move_action, with the whole route or a part of it in `moves`.",
            "text": "End each reply with one line: `MOVES:` and your steps (up, down, left or"
            " right) with commas between them; or `RETRACE`; or `RESIGN`.",
        },
        _read_sokoban,
    ),
    "artillery": Script(
        "You are playing artillery on ten maps in a row. Score as many points as you can.\n"
        + "\n".join(artillery_replies.RULES[name] for name in _ARTILLERY_RULES),
        artillery.STATE,
        (artillery.STATE, artillery.FIRE),
        {"map": artillery_replies.DAILY},
        frozenset({"angle", "power", "note"}),
        {
            "tools": "Act by calling arena_fire, one shell at a time.",
            "text": "End each reply with one line: `FIRE:` and the angle and power, with a comma"
            " between them.",
        },
        _read_artillery,
    ),
}


def function(script: Script, tool: Tool) -> Json:
    """The MCP tool's own schema, less the arguments that are not the model's to choose."""
    properties = {k: v for k, v in tool.schema["properties"].items() if k in script.offered}
    required = [name for name in tool.schema["required"] if name in properties]
    parameters = {"type": "object", "properties": properties, "required": required}
    described = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": described}
