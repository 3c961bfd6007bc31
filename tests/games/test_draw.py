import io
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from colosseum.games.artillery import draw as range_draw
from colosseum.games.artillery.physics import BASE
from colosseum.games.sokoban import draw
from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.generate import generate
from colosseum.games.sokoban.palette import HOUSE, contrast, random_palette
from tests.support.client import ROOT
from tests.support.memory import misses, peak_mb_of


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


def pixels(image):
    return image.size, image.convert("RGB").tobytes()


def played(gif):
    """Each frame as a viewer shows it, and for how long."""
    image = Image.open(io.BytesIO(gif))
    assert image.info["loop"] == 0
    return [(pixels(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(image)]


@pytest.mark.parametrize("steps", [0, 1, 30])
def test_a_sokoban_gif_shows_every_position(steps):
    level, table = generate(4, "frames")
    positions = list(level.trail(table.solution(level.start)[:steps]))
    palette = random_palette("frames")
    pictures = [pixels(draw.cropped(level, position, palette)) for position in positions]
    durations = [180] * steps + [2000]
    assert played(draw.gif(level, positions, palette)) == [*zip(pictures, durations, strict=True)]


def test_an_artillery_gif_shows_every_shell_and_rests_where_it_lands():
    maps, expected = misses(2), []
    for field, shots in maps:
        expected.append((pixels(range_draw.picture(field, [], BASE)), 140))
        for fired in range(1, 6):
            for stage in range(1, 7):
                picture = range_draw.picture(field, shots[:fired], BASE, stage / 6)
                expected.append((pixels(picture), 560 if stage == 6 else 140))
    expected[-1] = expected[-1][0], 3 * 140 + 2000
    assert played(range_draw.gif(maps, BASE)) == expected


@pytest.mark.parametrize("call", ["sokoban_gif(398)", "sokoban_gif(64_000)", "artillery_gif()"])
def test_the_largest_gifs_take_little_memory(call):
    assert peak_mb_of(call) < 150
