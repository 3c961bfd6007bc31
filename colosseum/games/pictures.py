"""How a game draws its runs."""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from colosseum.games import card
from colosseum.games.protocol import Outcome
from colosseum.phrases import counted, phrase

# A run's reason for ending, or else its status.
_ENDINGS = {
    "playing": phrase("still playing"),
    "solved": phrase("solved"),
    "finished": phrase("finished"),
    "trap": phrase("lost to a trap"),
    "dead_end": phrase("dead end"),
    "budget": phrase("out of steps"),
    "resigned": phrase("resigned"),
    "expired": phrase("expired"),
}


class Recording(NamedTuple):
    """A run, as much as drawing it takes."""

    puzzle: Any
    state: Any
    actions: list[str]
    seed: str
    view: str


class Artist:
    """Draws a run of any game as words. A game with pictures of its own overrides these."""

    def frame(self, run: Recording, actions_made: int) -> bytes | None:
        """Return a PNG of the game after so many actions, for a game that is played by sight."""
        return None

    def animation(self, run: Recording) -> bytes:
        """Return a GIF of the whole run."""
        captions = ["Start", *(f"{n}: {action}" for n, action in enumerate(run.actions, 1))]
        return card.gif((np.asarray(_caption(text)) for text in captions), Image.fromarray, 600)

    def preview(
        self, run: Recording, outcome: Outcome, map_is_secret: bool
    ) -> tuple[list[str], Image.Image | None]:
        """Return the lines and picture of a link preview, which must give no move away."""
        ending = _ENDINGS.get(outcome.reason or outcome.status, phrase("unfinished"))
        return [counted("%(num)s step", "%(num)s steps", outcome.steps), ending], None


def _caption(text: str) -> Image.Image:
    image = Image.new("L", (480, 120), 245)
    ImageDraw.Draw(image).text((24, 36), text, 30, ImageFont.load_default(40))
    return image
