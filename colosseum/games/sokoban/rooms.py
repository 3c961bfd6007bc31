"""Empty rooms for the generator: an outline, the walls inside it, and the nodes.

Sets of cells are sorted before the dice see them, so that no map depends on hash order.
"""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property
from math import isqrt

from colosseum.games.dice import Dice
from colosseum.games.sokoban.states import live_cells

SIZE = 15
SIDES = (-SIZE, SIZE, -1, 1)
AROUND = (*SIDES, -SIZE - 1, -SIZE + 1, SIZE - 1, SIZE + 1)


@dataclass(frozen=True)
class Room:
    floor: frozenset[int]
    nodes: frozenset[int]

    @cached_property
    def live(self) -> list[int]:
        return sorted(live_cells(self.floor, self.nodes, SIZE))

    @cached_property
    def cells(self) -> list[int]:
        """The floor, with its live cells first."""
        return self.live + sorted(self.floor.difference(self.live))


def draw_room(dice: Dice, area: range) -> frozenset[int] | None:
    """Return a connected, centred floor without dead ends, or None if this try made none."""
    floor = _outline(dice, round(dice.choice(area) * 1.15))  # Walls will take some back.
    _add_walls(dice, floor)
    if len(floor) not in area or not _is_tidy(floor):
        return None
    return centred(floor)


def draw_nodes(dice: Dice, floor: Set[int], count: int) -> frozenset[int] | None:
    """Place nodes side by side, in one store or two, so that blocks obstruct each other."""
    # A node needs a run-up: a cell for the block and one behind it for the player.
    spots = [c for c in sorted(floor) if any({c + s, c + 2 * s} <= floor for s in SIDES)]
    second_store = dice.between(1, 2 * count)
    nodes: set[int] = set()
    while len(nodes) < count:
        options = [cell for cell in spots if cell not in nodes]
        if len(nodes) not in (0, second_store):
            options = [cell for cell in options if neighbours(cell, nodes)]
        if not options:
            return None
        nodes.add(dice.choice(options))
    return frozenset(nodes)


def neighbours(cell: int, cells: Set[int]) -> list[int]:
    return [cell + side for side in SIDES if cell + side in cells]


def spread(sources: Iterable[int], floor: Set[int]) -> dict[int, int]:
    """Return the walking distance from the nearest source to each cell that can be reached."""
    distances = dict.fromkeys(sources, 0)
    queue = list(distances)
    for cell in queue:
        for side in SIDES:
            if cell + side in floor and cell + side not in distances:
                distances[cell + side] = distances[cell] + 1
                queue.append(cell + side)
    return distances


def pockets(floor: Set[int], route: Set[int]) -> set[int]:
    """Return the floor that the route leaves unused behind a single cell."""
    unused, found = set(floor - route), set[int]()
    while unused:
        patch = spread([min(unused)], unused)
        if len({door for cell in patch for door in neighbours(cell, route)}) < 2:
            found.update(patch)
        unused.difference_update(patch)
    return found


def _outline(dice: Dice, area: int) -> set[int]:
    """Overlapping halls. Two outlines in three are symmetric, by a mirror or by a half turn."""
    frame = int(area * dice.uniform(1.2, 1.7))
    height = max(4, isqrt(frame) - dice.between(0, 2))
    width = min(SIZE - 2, frame // height)
    if dice.random() < 0.3:
        width, height = height, width
    symmetry = dice.choice(("none", "mirror", "turn"))
    floor: set[int] = set()
    while len(floor) < min(area, width * height * 0.85):
        wide, tall = dice.between(2, min(5, width)), dice.between(2, min(4, height))
        left, top = dice.between(1, width - wide + 1), dice.between(1, height - tall + 1)
        hall = _rectangle(left, top, wide, tall)
        if floor and floor.isdisjoint(hall):
            continue
        floor |= hall
        if symmetry != "none":
            twin_top = top if symmetry == "mirror" else height + 2 - top - tall
            floor |= _rectangle(width + 2 - left - wide, twin_top, wide, tall)
    return floor


def _rectangle(left: int, top: int, wide: int, tall: int) -> set[int]:
    return {y * SIZE + x for y in range(top, top + tall) for x in range(left, left + wide)}


def _add_walls(dice: Dice, floor: set[int]) -> None:
    """Break up every open square of three by three with a pillar or a short straight wall."""
    for cell in dice.shuffled(sorted(floor)):
        if cell in floor and all(cell + offset in floor for offset in AROUND):
            side = dice.choice(SIDES)
            wall = {cell + side * along for along in range(dice.between(1, 3))}
            rest = floor - wall
            beside = (near for part in wall for near in neighbours(part, rest))
            floor -= {cell} if any(_is_ragged(near, rest) for near in beside) else wall


def _is_tidy(floor: Set[int]) -> bool:
    is_connected = len(spread([min(floor)], floor)) == len(floor)
    return is_connected and not any(_is_ragged(cell, floor) for cell in floor)


def _is_ragged(cell: int, floor: Set[int]) -> bool:
    """Say whether the cell is a dead end, or meets other floor between two corners."""
    up, down = cell - SIZE in floor, cell + SIZE in floor
    left, right = cell - 1 in floor, cell + 1 in floor
    return (
        up + down + left + right < 2
        or (not (up or left) and cell - SIZE - 1 in floor)
        or (not (up or right) and cell - SIZE + 1 in floor)
        or (not (down or left) and cell + SIZE - 1 in floor)
        or (not (down or right) and cell + SIZE + 1 in floor)
    )


def centred(floor: Set[int]) -> frozenset[int]:
    rows, columns = zip(*(divmod(cell, SIZE) for cell in floor), strict=True)
    down, right = ((SIZE - 1 - min(line) - max(line)) // 2 for line in (rows, columns))
    return frozenset(cell + down * SIZE + right for cell in floor)
