"""The largest jobs, and the memory that they take in a process of their own."""

import re
import subprocess
import sys
from pathlib import Path

from colosseum.games.artillery import draw as range_draw
from colosseum.games.artillery.generate import generate
from colosseum.games.artillery.physics import BASE
from colosseum.games.artillery.rules import Aim, fire
from colosseum.games.sokoban import draw
from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.palette import HOUSE

HALL = ["#" * 50, f"#P{'.' * 47}#", f"#.BG{'.' * 45}#", *[f"#{'.' * 48}#"] * 46, "#" * 50]
LAP = "".join(direction * 47 for direction in "rdlu")


def sokoban_gif(steps):
    level = Level.from_grid(HALL)
    return draw.gif(level, list(level.trail((LAP * (steps // len(LAP) + 1))[:steps])), HOUSE)


def misses(count):
    """So many artillery maps, each with five shells."""
    fields = (generate(str(number)) for number in range(count))
    return [(each, [fire(each, BASE, Aim(50 + 5 * n, 60)) for n in range(5)]) for each in fields]


def artillery_gif():
    return range_draw.gif(misses(10), BASE)


def peak_mb(pid):
    """Unlike getrusage, this leaves out what the parent held when it forked."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def peak_mb_of(call):
    """The peak of a new process that makes one call to this module."""
    code = f"from tests.support.memory import *; {call}; print(peak_mb('self'))"
    return float(
        subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2])
    )
