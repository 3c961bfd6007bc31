"""Artillery for a language model."""

from colosseum.envs.artillery import maps
from colosseum.envs.text import TextEpisode
from colosseum.games.artillery import reading, words
from colosseum.games.artillery.game import ARTILLERY
from colosseum.games.artillery.physics import Field
from colosseum.games.artillery.rules import MAPS, SHELLS
from colosseum.games.protocol import Json


class ArtilleryText(TextEpisode):
    game, top_score = ARTILLERY, MAPS * SHELLS
    briefing, instructions = words.BRIEFING, words.TEXT_INSTRUCTIONS

    @property
    def puzzle(self) -> list[Field]:
        return self._fields

    def _choose(self, seed: str) -> None:
        self._fields = maps.of_seed(seed)

    def _max_actions(self) -> int:
        return MAPS * SHELLS

    def _read(self, reply: str) -> list[str] | None:
        return reading.read(reply)

    def _describe(self) -> str:
        return words.state_text(self._info())

    def _report(self, made: list[str], blocked: str | None) -> str:
        map_score = self.state.scores[-1] if self.state.map_just_ended else None
        return words.fire_text(self._info(), self.state.shots[-1].report(), map_score)

    def _info(self) -> Json:
        return ARTILLERY.observe(self._fields, self.state, "text")
