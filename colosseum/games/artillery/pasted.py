"""Finding the ten maps' links in a model's whole answer, however it was copied."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl

from colosseum.errors import Refusal, quoted
from colosseum.games.artillery import benchmark
from colosseum.games.artillery.aims import parse_aim, parse_shots
from colosseum.games.artillery.benchmark import MAPS, Attempt
from colosseum.games.artillery.scorecard import Scorecard

# What JSON, Markdown, HTML and browsers make of a link's punctuation.
_BY_CODE = re.compile(r"(?:\\u00|%)(2[6cf]|3[abdf])", re.IGNORECASE)
_BACKSLASHES = re.compile(r"(?<!\\)\\++(?=[^\w\s])")
_AMPERSAND = re.compile(r"&(?:amp;|#0?38;|#x26;)+")
# A value is spelled out, so that a link ends where it stops making sense, whatever follows.
_SHOT = r"\d*\.?\d++:(?:\d++(?:\.\d++)?|\.\d++)"
_VALUE = rf"{_SHOT}(?:(?:[,;+]|%20)++{_SHOT})*|%5B[\w%.,:+-]*%5D|[a-z\d-]*+(?:\.[a-z\d]++)*"
_ARGUMENT = rf"\w++=(?:{_VALUE})"
_LINK = re.compile(
    rf"/arena/(?:replay(?:\.gif|\.png)?|play)\?({_ARGUMENT}(?:&{_ARGUMENT})*)",
    re.ASCII | re.IGNORECASE,
)


def read(text: str) -> Scorecard:
    """Return each map's finished attempt, or refuse.

    Links to an attempt's earlier shells are passed over, as are those that are no attempt at all.
    """
    longest: dict[str, Attempt] = {}
    passed_over = ""
    for query in dict.fromkeys(_LINK.findall(_unescaped(text))):
        try:
            attempts = list(_attempts(dict(parse_qsl(query.lower()))))
        except Refusal as refusal:
            passed_over = f" One link could not be used: {refusal.message}"
            continue
        for attempt in attempts:
            longest[attempt.map] = _longer(longest.get(attempt.map, attempt), attempt)
    if missing := [name for name in MAPS if name not in longest]:
        raise _bad_links(f"There is no link for {', '.join(missing)}.{passed_over}")
    if cut_short := [name for name in MAPS if not longest[name].has_ended]:
        cause = f"The link for {', '.join(cut_short)} stops before a hit or a fifth shell."
        raise _bad_links(cause + passed_over)
    return Scorecard({name: longest[name] for name in MAPS})


def _unescaped(text: str) -> str:
    text = _BY_CODE.sub(lambda found: chr(int(found[1], 16)), text)
    return _AMPERSAND.sub("&", _BACKSLASHES.sub("", text))


def _attempts(link: dict[str, str]) -> Iterator[Attempt]:
    yield from Scorecard.read(link).attempts.values()
    if "map" not in link and "shots" not in link:
        return
    if (name := link.get("map", "a01")) not in MAPS:
        raise Refusal("unknown_map", f"{quoted(name)} is not a benchmark map.")
    fired = [parse_aim(link["angle"], link.get("power"))] if "angle" in link else []
    yield benchmark.play(name, [*parse_shots(link.get("shots", "")), *fired])


def _longer(one: Attempt, other: Attempt) -> Attempt:
    """Return the attempt that goes on from the other, or refuse: a map is played once."""
    if any(mine != theirs for mine, theirs in zip(one.shots, other.shots, strict=False)):
        raise _bad_links(f"There are two different links for {one.map}.")
    return max(one, other, key=lambda attempt: len(attempt.shots))


def _bad_links(cause: str) -> Refusal:
    return Refusal("invalid_links", f"{cause} Paste the last replay_url of each of a01 to a10.")
