"""A level that is too large to search but easy to solve, and packs that hold it."""

from tests.support.cli import colosseum

TINY = "#####\n#@$.#\n#####\n"
HALL = "############\n#@         #\n" + "# $      . #\n" * 8 + "#          #\n############\n"
ROUTE = ("d" + "r" * 7 + "l" * 7) * 7 + "d" + "r" * 7
DEAD_END = "rrdl"  # Pushes a block against the wall.
_NARROWER = HALL.replace("@ ", "@#")  # ROUTE solves it, but the file's solution does not.
MIXED = f"; Small\n{TINY}\n; Hall\n{HALL}Solution:\n2(rl)8(d7R7l)\n\n; Bare\n{_NARROWER}"


def import_pack(arena, text=MIXED, name="halls"):
    return colosseum(arena.folder, "levels", "import", "-", "--name", name, stdin=text)
