"""Artillery's maps for a seed, kept so that a recent one is instant."""

from functools import lru_cache

from colosseum.games.artillery.game import ARTILLERY
from colosseum.games.artillery.physics import Field


@lru_cache(maxsize=256)
def of_seed(seed: str) -> list[Field]:
    return ARTILLERY.load(*ARTILLERY.generate({"seed": seed}))
