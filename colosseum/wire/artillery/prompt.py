"""Artillery for an evaluated model."""

import re

from colosseum.games.artillery.rules import MAPS, SHELLS
from colosseum.games.protocol import Json
from colosseum.wire.artillery import replies, tools
from colosseum.wire.eval_prompt import EvalPrompt, last_command

_NUMBER = r"(\d+(?:\.\d+)?)"


def _read(text: str) -> tuple[str, Json] | None:
    _, rest = last_command(text, "fire") or ("", "")
    numbers = re.findall(_NUMBER, rest)
    if len(numbers) != 2:
        return None
    angle, power = numbers[::-1] if re.search("power.*angle", rest, re.IGNORECASE) else numbers
    return tools.FIRE.name, {"angle": angle, "power": power}


_RULES = ("field", "aim", "physics", "feedback", "score")
PROMPT = EvalPrompt(
    "You are playing artillery on ten maps in a row. Score as many points as you can.\n"
    + "\n".join(replies.RULES[name] for name in _RULES),
    tools.STATE,
    (tools.STATE, tools.FIRE),
    {"map": replies.DAILY},
    frozenset({"angle", "power", "note"}),
    {
        "tools": "Act by calling arena_fire, one shell at a time.",
        "text": "End each reply with one line: `FIRE:` and the angle and power, with a comma"
        " between them.",
    },
    _read,
    lambda state: MAPS * SHELLS,
    "shots_fired",
)
