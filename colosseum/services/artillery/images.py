"""Pictures of a stateless attempt at a benchmark map."""

from colosseum.games import card
from colosseum.games.artillery import draw
from colosseum.games.artillery.benchmark import Attempt
from colosseum.games.artillery.physics import BASE
from colosseum.services.arena import Arena
from colosseum.services.play.images import GIF_SECONDS


def preview(attempt: Attempt) -> bytes:
    picture = draw.picture(attempt.field, attempt.shots, BASE)
    return card.png("Artillery benchmark", [f"{attempt.score} of 5"], picture)


def animation(arena: Arena, attempt: Attempt) -> bytes:
    return arena.jobs.run(GIF_SECONDS, draw.gif, [(attempt.field, attempt.shots)], BASE)
