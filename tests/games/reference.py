"""A solver too plain to be wrong, to check the real one against."""

from collections import deque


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
