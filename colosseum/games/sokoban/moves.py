"""Reading moves as people and models write them."""

import re

from colosseum.errors import quoted
from colosseum.games.sokoban.board import DIRECTIONS

MAX_BATCH = 1000
_LETTERS = {word: letter for letter, word in DIRECTIONS.items()}
# Brackets and quotes separate too, so a JSON list that was sent as a string reads like the list.
_WORDS = re.compile(r"""[^\s,;，、\[\]"']+""")


def parse_moves(written: object) -> str:
    """Return `"up,up,left"`, `"UUL"` or a list of either, as the letters `udlr`."""
    parts = written if isinstance(written, list) else [written]
    if not all(isinstance(part, str) for part in parts):
        raise ValueError(f"{quoted(written)} is not text or a list of directions")
    moves = "".join(_letters(word) for word in _WORDS.findall(" ".join(map(str, parts)).lower()))
    if not moves:
        raise ValueError("it holds no direction")
    if len(moves) > MAX_BATCH:
        raise ValueError(f"it holds {len(moves)} moves, and a batch takes up to {MAX_BATCH}")
    return moves


def _letters(word: str) -> str:
    if word in _LETTERS:
        return _LETTERS[word]
    if word.strip("udlr"):
        raise ValueError(f"{quoted(word)} is not up, down, left or right, nor the letters U D L R")
    return word
