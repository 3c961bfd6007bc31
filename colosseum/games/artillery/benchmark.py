"""Benchmark v1: fixed maps and practice maps, played with no stored state."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from colosseum.errors import Refusal, quoted
from colosseum.games.artillery import bots, rules
from colosseum.games.artillery.generate import Kind, generate
from colosseum.games.artillery.physics import BASE, Field
from colosseum.games.artillery.rules import Aim, Shot
from colosseum.games.protocol import PLAYING
from colosseum.phrases import phrase, sentences

VERSION = "v1"
PRACTICE = "practice-"
MAPS = {
    "a01": Kind("plain", "right", "head"),
    "a02": Kind("plain", "left", "tail"),
    "a03": Kind("above", "right", "tail"),
    "a04": Kind("below", "left", "head"),
    "a05": Kind("ridge", "right", "tail"),
    "a06": Kind("valley", "left", "tail"),
    "a07": Kind("above", "left", "head"),
    "a08": Kind("below", "right", "tail"),
    "a09": Kind("valley", "right", "head"),
    "a10": Kind("ridge", "left", "head"),
}
_SEED = "benchmark-103"  # One on which the fixed shot never hits and bracketing scores about half.


class Attempt(NamedTuple):
    map: str
    field: Field
    shots: list[Shot]

    @property
    def score(self) -> int:
        return rules.score(self.shots)

    @property
    def has_ended(self) -> bool:
        return rules.status(self.shots) != PLAYING


def play(name: str, aims: Iterable[Aim]) -> Attempt:
    attempt = Attempt(name, field_of(name), [])
    for aim in aims:
        if (status := rules.status(attempt.shots)) != PLAYING:
            raise _finished(quoted(name), status)
        attempt.shots.append(rules.fire(attempt.field, BASE, aim))
    return attempt


def _finished(name: str, status: str) -> Refusal:
    if status == "hit":
        cause = phrase("%(map)s has been hit.", map=name)
    else:
        cause = phrase("%(map)s has had its %(shells)s shells.", map=name, shells=rules.SHELLS)
    return Refusal("map_finished", sentences(cause, phrase("Go on to the next map.")))


@lru_cache(maxsize=1024)
def field_of(name: str) -> Field:
    if name in MAPS:
        return generate(f"{_SEED}/{name}", MAPS[name])
    if name.startswith(PRACTICE) and 0 < len(name) - len(PRACTICE) <= 64:
        return generate(name)
    message = phrase(
        "There is no map %(map)s. Use a01 to a10, daily (with your api_key),"
        " or practice- and up to 64 characters.",
        map=quoted(name),
    )
    raise Refusal("unknown_map", message, 404)


@cache
def baselines() -> dict[str, list[Attempt]]:
    return {
        bot_id: [
            Attempt(name, field_of(name), bots.play(bot, field_of(name), BASE)) for name in MAPS
        ]
        for bot_id, bot in bots.BOTS.items()
    }
