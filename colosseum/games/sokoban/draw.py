"""A board as a picture. Every piece has its own shape, so colour is never needed."""

import io
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from colosseum.games import card
from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.palette import Palette

SHAPES = {
    "bricks filling the cell": "wall",
    "empty cell": "floor",
    "triangle": "player",
    "solid square": "block",
    "ring": "power node",
    "small square in a ring": "block on a node",
    "small triangle in a ring": "player on a node",
    "X": "trap",
}
CELL = 32
_MOST_FRAMES = 400
SYMBOLS = "#.PBG*+T"
_TILE_OF = bytes.maketrans(SYMBOLS.encode(), bytes(range(len(SYMBOLS))))
_FLOOR, _LINE, _WALL, _NODE, _BLOCK, _PLAYER, _TRAP = range(len(Palette._fields))


def picture(level: Level, position: Position, palette: Palette) -> Image.Image:
    return _paint(_cells(level, position), palette)


def pixels(cells: card.Scene, palette: Palette) -> NDArray[np.uint8]:
    """Return the picture of `codes` as rows of RGB pixels."""
    return _coloured_tiles(palette)[cells].swapaxes(1, 2).reshape(len(cells) * CELL, -1, 3)


def codes(grid: Sequence[str]) -> card.Scene:
    """Return each cell's index in SYMBOLS, where `+` is the player on a node."""
    symbols = bytearray("".join(grid), "ascii").translate(_TILE_OF)
    return np.frombuffer(symbols, np.uint8).reshape(len(grid), -1)


def png(level: Level, position: Position, palette: Palette) -> bytes:
    out = io.BytesIO()
    picture(level, position, palette).save(out, "PNG", compress_level=1)
    return out.getvalue()


def cropped(level: Level, position: Position, palette: Palette) -> Image.Image:
    """Return the room and one ring of wall."""
    return _paint(_room(level, position), palette)


def gif(level: Level, positions: Sequence[Position], palette: Palette) -> bytes:
    stride = len(positions) // _MOST_FRAMES + 1  # A very long run is shown faster.
    shown = [*positions[:-1:stride], positions[-1]]
    rooms = (_room(level, position) for position in shown)
    return card.gif(rooms, lambda cells: _paint(cells, palette), 180)


def _cells(level: Level, position: Position) -> card.Scene:
    return codes(level.grid(position, player_on_node="+"))


def _room(level: Level, position: Position) -> card.Scene:
    left, top, right, bottom = level.bounds
    return _cells(level, position)[top:bottom, left:right]


def _paint(cells: card.Scene, palette: Palette) -> Image.Image:
    image = Image.fromarray(_tiles()[cells].swapaxes(1, 2).reshape(len(cells) * CELL, -1))
    image.putpalette([channel for colour in palette for channel in colour])
    return image


@cache
def _tiles() -> NDArray[np.uint8]:
    return np.stack([np.asarray(_tile(symbol)) for symbol in SYMBOLS])


@lru_cache(maxsize=8)
def _coloured_tiles(palette: Palette) -> NDArray[np.uint8]:
    return np.array(palette, np.uint8)[_tiles()]


def _tile(symbol: str) -> Image.Image:
    tile = Image.new("L", (CELL, CELL), _FLOOR)
    pen = ImageDraw.Draw(tile)
    pen.rectangle((0, 0, 31, 31), outline=_LINE)
    if symbol == "#":
        for brick in ((1, 1, 30, 15), (1, 17, 15, 30), (17, 17, 30, 30)):
            pen.rectangle(brick, _WALL)
    if symbol == "T":
        for stroke in ((6, 6, 25, 25), (6, 25, 25, 6)):
            pen.line(stroke, _TRAP, width=5)
    if symbol in "G*+":
        pen.ellipse((2, 2, 29, 29), outline=_NODE, width=3)
    if symbol in "B*":
        pen.rectangle((6, 6, 25, 25) if symbol == "B" else (10, 10, 21, 21), _BLOCK)
    if symbol in "P+":
        corners = (16, 4, 28, 26, 4, 26) if symbol == "P" else (16, 8, 22, 21, 9, 21)
        pen.polygon(corners, _PLAYER)
    return tile
