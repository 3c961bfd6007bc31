"""Finding the ten maps' links in a model's whole answer, however it was copied."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl

from colosseum.errors import Refusal, quoted
from colosseum.games.artillery import benchmark
from colosseum.games.artillery.aims import parse_aim, parse_shots
from colosseum.games.artillery.benchmark import MAPS, Attempt
from colosseum.games.artillery.scorecard import Scorecard
from colosseum.phrases import listed, phrase, sentences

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
            passed_over = phrase("One link could not be used: %(cause)s", cause=refusal.message)
            continue
        for attempt in attempts:
            longest[attempt.map] = _longer(longest.get(attempt.map, attempt), attempt)
    if missing := [name for name in MAPS if name not in longest]:
        raise _bad_links(
            phrase("There is no link for %(maps)s.", maps=listed(missing)), passed_over
        )
    if cut_short := [name for name in MAPS if not longest[name].has_ended]:
        cause = phrase(
            "The link for %(maps)s stops before a hit or a fifth shell.", maps=listed(cut_short)
        )
        raise _bad_links(cause, passed_over)
    return Scorecard({name: longest[name] for name in MAPS})


def _unescaped(text: str) -> str:
    text = _BY_CODE.sub(lambda found: chr(int(found[1], 16)), text)
    return _AMPERSAND.sub("&", _BACKSLASHES.sub("", text))


def _attempts(link: dict[str, str]) -> Iterator[Attempt]:
    yield from Scorecard.read(link).attempts.values()
    if "map" not in link and "shots" not in link:
        return
    if (name := link.get("map", "a01")) not in MAPS:
        raise Refusal("unknown_map", phrase("%(map)s is not a benchmark map.", map=quoted(name)))
    fired = [parse_aim(link["angle"], link.get("power"))] if "angle" in link else []
    yield benchmark.play(name, [*parse_shots(link.get("shots", "")), *fired])


def _longer(one: Attempt, other: Attempt) -> Attempt:
    """Return the attempt that goes on from the other, or refuse: a map is played once."""
    if any(mine != theirs for mine, theirs in zip(one.shots, other.shots, strict=False)):
        raise _bad_links(phrase("There are two different links for %(map)s.", map=one.map))
    return max(one, other, key=lambda attempt: len(attempt.shots))


def _bad_links(*causes: str) -> Refusal:
    advice = phrase("Paste the last replay_url of each of a01 to a10.")
    return Refusal("invalid_links", sentences(*causes, advice))
