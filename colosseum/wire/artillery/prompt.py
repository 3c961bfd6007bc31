"""Artillery for an evaluated model."""

from dataclasses import replace

from colosseum.games.artillery import reading, words
from colosseum.games.artillery.rules import MAPS, SHELLS
from colosseum.games.protocol import Json
from colosseum.wire.artillery import replies, tools
from colosseum.wire.eval_prompt import EvalPrompt

_STATE = replace(
    tools.STATE, description="Show the map again. Each new map is shown without this call."
)


def _read(text: str) -> tuple[str, Json] | None:
    if not (shots := reading.read(text)):
        return None
    angle, power = shots[0].split(":")
    return tools.FIRE.name, {"angle": angle, "power": power}


PROMPT = EvalPrompt(
    words.BRIEFING,
    _STATE,
    (_STATE, tools.FIRE),
    {"map": replies.DAILY},
    frozenset({"angle", "power", "note"}),
    {"tools": "Act by calling arena_fire, one shell at a time.", "text": words.TEXT_INSTRUCTIONS},
    _read,
    lambda state: MAPS * SHELLS,
    "shots_fired",
)
