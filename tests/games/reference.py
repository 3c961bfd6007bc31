"""What the real solver is checked against: a search too plain to be wrong, and public levels."""

from collections import deque
from pathlib import Path

import pytest


def shortest(level, position):
    """The fewest steps that solve the level from `position`, or None if it cannot be won."""
    seen = {position}
    queue = deque([(position, 0)])
    while queue:
        position, steps = queue.popleft()
        if level.is_trapped(position):
            continue
        if level.is_solved(position):
            return steps
        for direction in "udlr":
            after = level.step(position, direction)
            if after and after not in seen:
                seen.add(after)
                queue.append((after, steps + 1))
    return None


def shared_levels(name):
    """The text of a public level file, which is kept beside the repository and not in it."""
    path = Path(__file__).parents[3] / "shared" / "levels" / name
    if not path.exists():
        pytest.skip(f"../shared/levels/{name} is absent")
    return path.read_text(encoding="utf-8-sig")
