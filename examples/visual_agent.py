"""Solves today's visual Sokoban from its pixels alone. Needs Pillow.

An evaluation that shows no pictures is played from its grids.
Settings are those of python_agent.py, which must lie beside it.
"""

import io
import urllib.request

from PIL import Image
from python_agent import ask, play, sign_in, sokoban_runs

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


def look(state: dict) -> list[str]:
    if "image_url" not in state:
        print("This map has no picture, so its grid is used.")
        return state["grid"]
    with urllib.request.urlopen(state["image_url"], timeout=60) as picture:
        grid = read_grid(picture.read())
    print("\n".join(grid))
    return grid


if __name__ == "__main__":
    key = sign_in("visual")
    text_only = ask("/api/state", api_key=key, mode="visual").get("error") == "eval_key_only"
    for run in sokoban_runs(key, "daily" if text_only else "visual"):
        play(key, run, look(run))
