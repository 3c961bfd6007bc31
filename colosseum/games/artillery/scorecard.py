"""Attempts at the benchmark's maps, as an address holds them: `a01=45:70,50:72&a02=130:60`."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from colosseum.games.artillery import benchmark, rules
from colosseum.games.artillery.aims import parse_shots
from colosseum.games.artillery.benchmark import MAPS, Attempt


class Scorecard(NamedTuple):
    attempts: Mapping[str, Attempt]  # By map, in the maps' order. Each has a shot.

    @classmethod
    def read(cls, query: Mapping[str, str]) -> Self:
        """Return the attempts among an address's arguments, flown again."""
        found = (benchmark.play(name, parse_shots(query[name])) for name in MAPS if name in query)
        return cls({attempt.map: attempt for attempt in found if attempt.shots})

    def including(self, attempt: Attempt) -> "Scorecard":
        """Return it with this attempt in place of its map's. A practice map changes nothing."""
        both = {**self.attempts, attempt.map: attempt}
        return Scorecard({name: both[name] for name in MAPS if name in both and both[name].shots})

    @property
    def scores(self) -> dict[str, int]:
        """Of the maps that have ended."""
        return {name: each.score for name, each in self.attempts.items() if each.has_ended}

    @property
    def total(self) -> int:
        return sum(self.scores.values())

    @property
    def arguments(self) -> dict[str, str]:
        return {name: rules.shots_param(each.shots) for name, each in self.attempts.items()}

    def next_after(self, name: str) -> str | None:
        """Return the next map still to be played, going round from a10 to a01."""
        left = [each for each in MAPS if each not in self.scores]
        return min(left, key=lambda each: (each <= name, each), default=None)
