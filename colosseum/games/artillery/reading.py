"""Artillery's command in a text reply: `FIRE:`, an angle and a power."""

import re

from colosseum.errors import Refusal
from colosseum.games.artillery.aims import parse_aim
from colosseum.games.reading import LIST_MARK, read_reply, without_remarks

_NUMBER = r"([-+]?(?:\d++(?:\.\d++)?|\.\d++))"
_FILLER = re.compile(r"[\[\]()<>\"'=:;,/@|]|\b(?:at|with|and|an|of)\b|[.!](?!\d)")
_DEGREES = r"(?: ?(?:°|º|deg(?:rees?)?))"
_ANGLE = rf"(?:(?:angle|a|θ|角度) ?{_NUMBER}{_DEGREES}?|{_NUMBER}(?:{_DEGREES}(?: angle)?| angle))"
_POWER = rf"(?:(?:power|p|力度) ?{_NUMBER} ?%?|{_NUMBER}(?: ?%(?: power)?| power))"
_ANGLE_FIRST = re.compile(rf"(?:{_ANGLE}|{_NUMBER}) (?:{_POWER}|{_NUMBER})")
_POWER_FIRST = re.compile(rf"{_POWER} {_ANGLE}")
_AIM_ONLY = re.compile(r"(?:\d|angle|power|deg(?:rees?)?|\W)++")
_MOST_LINES = 4  # An angle and a power, each on a line of its own between brackets.


def read(reply: str) -> list[str] | None:
    """Return the one shot that a reply commands, or None where that is in any doubt."""
    return read_reply(reply, "fire", _command)


def _command(name: str, body: str) -> list[str] | None:
    lines = [line for line in body.lower().split("\n") if line.strip()]
    written = ""
    for count, line in enumerate(lines[:_MOST_LINES], 1):
        mark = LIST_MARK.match(line) if count > 1 or body.startswith("\n") else None
        written += " " + without_remarks(line[mark.end() if mark else 0 :], _is_aim)
        if shot := _shot(" ".join(_FILLER.sub(" ", written).split())):
            rest = lines[count:]
            goes_on = rest and (not name or _is_aim(rest[0]))
            return None if goes_on else [shot]
    return None


def _is_aim(words: str) -> bool:
    return bool(re.search(r"\d", words) and _AIM_ONLY.fullmatch(words))


def _shot(written: str) -> str | None:
    found = _ANGLE_FIRST.fullmatch(written) or _POWER_FIRST.fullmatch(written)
    if not found:
        return None
    numbers = [number for number in found.groups() if number]
    try:
        return str(parse_aim(*(numbers if found.re is _ANGLE_FIRST else numbers[::-1])))
    except Refusal:
        return None
