"""Pictures of a stateless attempt at a benchmark map."""

from collections.abc import Callable

from colosseum.games import card
from colosseum.games.artillery import draw
from colosseum.games.artillery.benchmark import Attempt
from colosseum.games.artillery.physics import BASE
from colosseum.games.artillery.rules import SHELLS
from colosseum.phrases import phrase
from colosseum.services.arena import Arena
from colosseum.services.play.images import GIF_SECONDS


def preview(attempt: Attempt, say: Callable[[str], str]) -> bytes:
    """Return the card that a link to the attempt unfolds into."""
    picture = draw.picture(attempt.field, attempt.shots, BASE)
    score = phrase("%(points)s of %(most)s", points=attempt.score, most=SHELLS)
    return card.png(say(phrase("Artillery benchmark")), "", [say(score)], picture)


def animation(arena: Arena, attempt: Attempt) -> bytes:
    return arena.jobs.run(GIF_SECONDS, draw.gif, [(attempt.field, attempt.shots)], BASE)
