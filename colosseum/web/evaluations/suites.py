"""The suites that can be taken on this arena, as its pages name them."""

from typing import NamedTuple
from urllib.parse import urlencode

from colosseum.games.registry import GAMES
from colosseum.games.spec import EVALUATION
from colosseum.services.evaluations import suites
from colosseum.web import vocabulary


class HostedSuite(NamedTuple):
    game: str
    name: str
    title: str
    top_score: int
    maps: int

    @classmethod
    def of(cls, game: str, name: str) -> "HostedSuite":
        """Return the game's suite of that name, or refuse."""
        spec = GAMES[game]
        suites.require_known(spec, name)
        size, tiers = spec.eval_spec.suites[name]
        maps = size * (len(tiers) or 1) * spec.eval_spec.maps_each
        title = vocabulary.suite_title(spec.title, name)
        return cls(game, name, title, spec.eval_spec.top_score, maps)

    @property
    def query(self) -> str:
        """The query string that chooses it for a board or a badge."""
        return urlencode({"mode": EVALUATION, "game": self.game, "suite": self.name})

    @property
    def board_path(self) -> str:
        return f"/leaderboard?{self.query}"

    @property
    def start_path(self) -> str:
        return f"/evaluate?{urlencode({'game': self.game, 'suite': self.name})}"


def every() -> list[HostedSuite]:
    return [HostedSuite.of(game, name) for game in GAMES for name in GAMES[game].eval_spec.suites]
