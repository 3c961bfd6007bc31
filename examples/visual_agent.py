"""Solves today's visual Sokoban from its pixels alone. Needs Pillow.

Settings are those of python_agent.py, which must lie beside it.
"""

import io
import urllib.request

from PIL import Image
from python_agent import fresh_state, play, sign_in, solve

SIZE = 15


def read_grid(png: bytes) -> list[str]:
    """Colours are random, so look only at where each cell differs from the floor."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    cell = image.width // SIZE
    floor = image.getpixel((cell // 2, cell // 2))  # The mortar of a wall, which every corner is.

    def symbol(column: int, row: int) -> str:
        def inked(x: float, y: float) -> bool:
            return image.getpixel((int((column + x) * cell), int((row + y) * cell))) != floor

        if inked(0.07, 0.07):
            return "#"
        if inked(0.1, 0.5):  # A ring. Only a square reaches the upper left inside it.
            return "*" if inked(0.35, 0.35) else "P" if inked(0.5, 0.5) else "G"
        if not inked(0.5, 0.5):
            return "."
        if not inked(0.5, 0.72):  # Between the legs of an X.
            return "T"
        return "B" if inked(0.25, 0.25) else "P"

    return ["".join(symbol(column, row) for column in range(SIZE)) for row in range(SIZE)]


if __name__ == "__main__":
    key = sign_in("visual")
    with urllib.request.urlopen(fresh_state(key, "visual")["image_url"], timeout=60) as picture:
        grid = read_grid(picture.read())
    print("\n".join(grid))
    play(key, solve(grid))
