"""What templates are given in place of rows and game states, which hold secrets.

A view is a small record of what its viewer may see. A template cannot leak what it never had.
"""

from collections.abc import Mapping
from typing import NamedTuple

from colosseum.games.protocol import PLAYING
from colosseum.store.players import Player
from colosseum.store.runs import Run


class Part(NamedTuple):
    """A template with its values. Another template places it with `render_part`."""

    template: str
    values: Mapping[str, object] = {}


class PlayerView(NamedTuple):
    kind: str
    name: str | None
    country_code: str | None
    model: str | None
    harness: str | None
    status: str

    @classmethod
    def of(cls, player: Player) -> "PlayerView":
        declared = player.country_code, player.model, player.harness
        return cls(player.kind, player.name, *declared, player.status)


class RunView(NamedTuple):
    """How a run stands, without its seed, state or actions."""

    id: int
    mode: str
    day: str | None
    attempt: int
    status: str
    reason: str | None
    steps: int
    score: int | None
    mark: str | None

    @classmethod
    def of(cls, run: Run) -> "RunView":
        outcome = run.status, run.reason, run.steps, run.score
        return cls(run.id, run.mode, run.day, run.attempt, *outcome, run.mark)

    @property
    def finished(self) -> bool:
        return self.status != PLAYING
