"""Image files that any game's pictures go into: an animation, and a card for link previews."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

PAPER, INK, ACCENT = "#f7f1e5", "#2a211b", "#a63d1f"
_LAST_FRAME_MS = 2000


def gif(frames: Sequence[Image.Image], frame_ms: int) -> bytes:
    # Pillow takes a list of durations only when it has several frames.
    out, durations = io.BytesIO(), [frame_ms] * (len(frames) - 1) + [_LAST_FRAME_MS]
    frames[0].save(
        out,
        "GIF",
        append_images=frames[1:],
        duration=durations if frames[1:] else _LAST_FRAME_MS,
        loop=0,
        optimize=False,
    )
    return out.getvalue()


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
