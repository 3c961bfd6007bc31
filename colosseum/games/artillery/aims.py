"""Reading shots as people and models write them."""

import json
import re
from typing import Any

from colosseum.errors import Refusal, quoted
from colosseum.games.artillery.rules import SHELLS, Aim
from colosseum.phrases import phrase, sentences

LIMITS = {"angle": 180, "power": 100}
_LONGEST = 2000  # Characters: room for five shots as JSON with every field of their replies.
_FORM = phrase('Write angle:power pairs, such as "45:70,50:72", or "none" before the first shell.')


def parse_number(name: str, written: Any) -> float:
    """Return an angle or a power, rounded to one decimal."""
    try:
        number = float(str(written).strip().removesuffix("°"))
    except ValueError:
        number = -1
    if not 0 <= number <= LIMITS[name]:  # NaN fails this too.
        advice = phrase(
            "Send a number from 0 to %(most)s, with a point for decimals.", most=LIMITS[name]
        )
        raise Refusal("invalid_shot", sentences(_cannot_be(name, written), advice))
    return round(number, 1) + 0.0


def parse_aim(angle: Any, power: Any) -> Aim:
    return Aim(parse_number("angle", angle), parse_number("power", power))


def parse_shots(written: Any) -> list[Aim]:
    """Text, or a list of `"45:70"`, `[45, 70]` or `{"angle": 45, "power": 70}`."""
    items = _split(written) if isinstance(written, str) else written
    if not isinstance(items, list):
        raise _malformed(_cannot_be("shots", written))
    if len(items) > SHELLS:
        cause = phrase(
            "`shots` has %(parts)s parts, and a map has %(shells)s shells.",
            parts=len(items),
            shells=SHELLS,
        )
        raise _malformed(cause)
    return [_one(item) for item in items]


def _split(text: str) -> Any:
    text = text.strip()
    if len(text) > _LONGEST:
        raise _malformed(phrase("`shots` is %(length)s characters long.", length=len(text)))
    if not text.startswith("["):
        parts = re.findall(r"[^\s,;]+", re.sub(r"\s*:\s*", ":", text))
        return [] if text.lower() == "none" else parts
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise _malformed(_cannot_be("shots", text)) from None


def _one(item: Any) -> Aim:
    if isinstance(item, dict):
        return parse_aim(item.get("angle"), item.get("power"))
    pair = item.split(":") if isinstance(item, str) else item
    if not isinstance(pair, list) or len(pair) != 2:
        raise _malformed(phrase("%(value)s in `shots` is not a shot.", value=quoted(item)))
    return parse_aim(*pair)


def _cannot_be(name: str, written: Any) -> str:
    return phrase("`%(name)s` cannot be %(value)s.", name=name, value=quoted(written))


def _malformed(cause: str) -> Refusal:
    return Refusal("invalid_shot", sentences(cause, _FORM))
