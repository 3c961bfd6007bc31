"""Reading the arena's text as a model must."""

import re


def grid_in(text):
    """The square grid of the text's first board, with each cell placed by the rulers."""
    ruler, rows = re.search(r"^y\\x(.*)\n((?: *\d+ .*\n)+)", text, re.MULTILINE).groups()
    player = "+" if re.search(r"^Player \S+, on a node", text, re.MULTILINE) else "P"
    cells = {
        (int(x), int(y)): symbol.replace("P", player)
        for y, *symbols in map(str.split, rows.splitlines())
        for x, symbol in zip(ruler.split(), symbols, strict=True)
    }
    side = range(max(15, max(map(max, cells)) + 1))
    return tuple("".join(cells.get((x, y), "#") for x in side) for y in side)
