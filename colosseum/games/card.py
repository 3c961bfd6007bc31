"""Image files that any game's pictures go into: an animation, and a card for link previews."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, ImageDraw, ImageFont, ImageOps

Scene = NDArray[np.uint8]  # Rows of pixels, or of the square tiles that stand for them.

PAPER, INK, ACCENT = "#f7f1e5", "#2a211b", "#a63d1f"
_LAST_FRAME_MS = 2000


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
    """Each scene with its duration. One that repeats is shown once, for longer."""
    upcoming = iter(scenes)
    current, repeats = next(upcoming), 0
    for scene in upcoming:
        repeats += 1
        if not np.array_equal(scene, current):
            yield current, repeats * frame_ms
            current, repeats = scene, 0
    yield current, repeats * frame_ms + _LAST_FRAME_MS


def png(heading: str, lines: Sequence[str], picture: Image.Image | None) -> bytes:
    """No names: the built-in font has few scripts, and the link's title carries them."""
    card, out = Image.new("RGB", (1200, 630), PAPER), io.BytesIO()
    pen = ImageDraw.Draw(card)
    pen.rectangle((0, 0, 1200, 16), ACCENT)
    pen.text((56, 130), heading, ACCENT, ImageFont.load_default(44))
    for number, line in enumerate(lines):
        font = ImageFont.load_default(52 if number else 88)
        pen.text((56, 250 + 72 * number if number else 210), line.replace("_", " "), INK, font)
    if picture:
        fitted = ImageOps.contain(picture.convert("RGB"), (620, 540))
        card.paste(fitted, (850 - fitted.width // 2, 323 - fitted.height // 2))
    card.save(out, "PNG", compress_level=2)
    return out.getvalue()
