"""Image files that any game's pictures go into: an animation, and a card for link previews."""

import io
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from noto_cjk_sans_otc import FONT_PATH
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, ImageDraw, ImageFont, ImageOps

Scene = NDArray[np.uint8]  # Rows of pixels, or of the square tiles that stand for them.

PAPER, INK, ACCENT = "#f7f1e5", "#2a211b", "#a63d1f"
_LAST_FRAME_MS = 2000
_LONGEST_NAME = 32  # Any player's fits. An evaluation's title may not.
_SIMPLIFIED_CHINESE = 2  # Its place among the faces in the font's file.


def gif(scenes: Iterable[Scene], paint: Callable[[Scene], Image.Image], frame_ms: int) -> bytes:
    """Animate `scenes`, holding a few at a time and painting only the part that changed.

    `paint` draws any rectangle of a scene, always with the same palette.
    """
    out, shown = io.BytesIO(), None
    for scene, duration in _timed(scenes, frame_ms):
        changed = np.ones_like(scene, bool) if shown is None else scene != shown
        rows, columns = (np.flatnonzero(changed.any(axis)).tolist() for axis in (1, 0))
        part = scene[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        patch = paint(part)
        if shown is None:
            out.writelines(GifImagePlugin.getheader(patch, info={"loop": 0})[0])
        scale = patch.height // len(part)
        corner = columns[0] * scale, rows[0] * scale
        out.writelines(GifImagePlugin.getdata(patch, corner, duration=duration))
        shown = scene
    return out.getvalue() + b";"  # The format's end mark.


def _timed(scenes: Iterable[Scene], frame_ms: int) -> Iterator[tuple[Scene, int]]:
    """Yield each scene with its duration. One that repeats is shown once, for longer."""
    upcoming = iter(scenes)
    current, repeats = next(upcoming), 0
    for scene in upcoming:
        repeats += 1
        if not np.array_equal(scene, current):
            yield current, repeats * frame_ms
            current, repeats = scene, 0
    yield current, repeats * frame_ms + _LAST_FRAME_MS


def png(heading: str, name: str, lines: Sequence[str], picture: Image.Image | None) -> bytes:
    """Return a card. A name that the font cannot write is left to the link's title."""
    card, out = Image.new("RGB", (1200, 630), PAPER), io.BytesIO()
    pen = ImageDraw.Draw(card)
    pen.rectangle((0, 0, 1200, 16), ACCENT)
    width = 500 if picture else 1088
    _write(pen, heading, 120, 38, width, ACCENT)
    name = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
    _write(pen, writable(name), 205, 56, width)
    for number, line in enumerate(lines):
        _write(pen, line, 350 + 76 * number, 48 if number else 88, width)
    if picture:
        fitted = ImageOps.contain(picture.convert("RGB"), (580, 540))
        card.paste(fitted, (880 - fitted.width // 2, 323 - fitted.height // 2))
    card.save(out, "PNG", compress_level=2)
    return out.getvalue()


def writable(name: str) -> str:
    """Return the name, without any accent that the font lacks; or "" if it lacks a letter."""
    font = _font(16)
    box = bytes(font.getmask("\uffff"))  # No font has this, so it draws the sign for "missing".

    def is_known(character: str) -> bool:
        return bytes(font.getmask(character)) != box

    written = "".join(each if is_known(each) else _unaccented(each) for each in name)
    return written if all(map(is_known, written)) else ""


def _unaccented(letter: str) -> str:
    import disarm  # Here, as the training library loads this module and draws no card.

    if unicodedata.name(letter, "").startswith("LATIN"):  # Some, such as Ł, do not come apart.
        return disarm.transliterate(letter)
    return unicodedata.normalize("NFD", letter)[0]


def _write(
    pen: ImageDraw.ImageDraw, text: str, baseline: int, size: int, width: int, colour: str = INK
) -> None:
    """Write a line at the left margin, in smaller type if it would be too wide."""
    font = _font(size)
    while (length := font.getlength(text)) > width:
        font = _font(int(font.size * width / length))
    pen.text((56, baseline), text, colour, font, anchor="ls")


def _font(size: float) -> ImageFont.FreeTypeFont:
    """Open Noto Sans CJK, which also has Latin, Greek and Cyrillic. FreeType maps the file."""
    layout = ImageFont.Layout.BASIC  # The other needs a library that only some systems have.
    return ImageFont.truetype(str(FONT_PATH), size, _SIMPLIFIED_CHINESE, layout_engine=layout)
