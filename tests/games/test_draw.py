import io
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from colosseum.games.sokoban import draw
from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.generate import generate
from colosseum.games.sokoban.palette import HOUSE, contrast, random_palette
from tests.support.client import ROOT


@given(st.text())
def test_every_palette_has_strong_contrast(seed):
    palette = random_palette(seed)
    assert all(contrast(colour, palette.floor) >= 4.5 for colour in palette[2:])
    assert len(set(palette)) == len(palette)


def test_every_piece_has_its_own_shape_without_colour():
    shapes = set()
    for row in ("#.PBG*T", "#.+BG*T"):
        level = Level.from_grid([row, *["#######"] * 6])
        ink = np.asarray(draw.picture(level, level.start, HOUSE))[: draw.CELL] > 1
        shapes |= {cell.tobytes() for cell in np.hsplit(ink, 7)}
    assert len(shapes) == len(draw.SHAPES) == 8


def test_the_example_reads_any_palette_and_the_file_is_small_and_bare(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT / "examples"), *sys.path])
    from visual_agent import read_grid

    level, table = generate(5, "pixels")
    for number, position in enumerate(level.trail(table.solution(level.start))):
        png = draw.png(level, position, random_palette(str(number)))
        assert read_grid(png) == level.grid(position)
        assert len(png) < 20_000 and Image.open(io.BytesIO(png)).info == {}
