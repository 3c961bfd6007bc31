"""The games as a library, for training. It needs no server, and writes no file.

With Gymnasium installed, importing this registers `Colosseum/Sokoban-v1` and `Artillery-v1`.
"""

from importlib.util import find_spec

from colosseum.envs.artillery.text import ArtilleryText
from colosseum.envs.sokoban.text import SokobanText, score_reply

__all__ = ["ArtilleryText", "SokobanText", "score_reply"]

if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register("Colosseum/Sokoban-v1", "colosseum.envs.sokoban.gym:SokobanEnv")
    gymnasium.register("Colosseum/Artillery-v1", "colosseum.envs.artillery.gym:ArtilleryEnv")
