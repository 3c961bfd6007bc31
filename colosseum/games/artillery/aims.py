"""Reading shots as people and models write them."""

import json
import re
from typing import Any

from colosseum.errors import Refusal, quoted
from colosseum.games.artillery.rules import SHELLS, Aim

LIMITS = {"angle": 180, "power": 100}
_LONGEST = 2000  # Characters: room for five shots as JSON with every field of their replies.
_FORM = 'Write angle:power pairs, such as "45:70,50:72", or "none" before the first shell.'


def parse_number(name: str, written: Any) -> float:
    """An angle or a power, rounded to one decimal."""
    try:
        number = float(str(written).strip().removesuffix("°"))
    except ValueError:
        number = -1
    if not 0 <= number <= LIMITS[name]:  # NaN fails this too.
        raise Refusal(
            "invalid_shot",
            f"`{name}` cannot be {quoted(written)}. Send a number from 0 to {LIMITS[name]},"
            " with a point for decimals.",
        )
    return round(number, 1) + 0.0


def parse_aim(angle: Any, power: Any) -> Aim:
    return Aim(parse_number("angle", angle), parse_number("power", power))


def parse_shots(written: Any) -> list[Aim]:
    """Text, or a list of `"45:70"`, `[45, 70]` or `{"angle": 45, "power": 70}`."""
    items = _split(written) if isinstance(written, str) else written
    if not isinstance(items, list):
        raise _malformed(f"`shots` cannot be {quoted(written)}.")
    if len(items) > SHELLS:
        raise _malformed(f"`shots` has {len(items)} parts, and a map has {SHELLS} shells.")
    return [_one(item) for item in items]


def _split(text: str) -> Any:
    text = text.strip()
    if len(text) > _LONGEST:
        raise _malformed(f"`shots` is {len(text)} characters long.")
    if not text.startswith("["):
        parts = re.findall(r"[^\s,;]+", re.sub(r"\s*:\s*", ":", text))
        return [] if text.lower() == "none" else parts
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise _malformed(f"`shots` cannot be {quoted(text)}.") from None


def _one(item: Any) -> Aim:
    if isinstance(item, dict):
        return parse_aim(item.get("angle"), item.get("power"))
    pair = item.split(":") if isinstance(item, str) else item
    if not isinstance(pair, list) or len(pair) != 2:
        raise _malformed(f"{quoted(item)} in `shots` is not a shot.")
    return parse_aim(*pair)


def _malformed(cause: str) -> Refusal:
    return Refusal("invalid_shot", f"{cause} {_FORM}")
