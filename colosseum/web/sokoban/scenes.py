"""Geometry for the templates that draw Sokoban. A cell is 10 units wide."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from colosseum.games.sokoban.board import Level, Position
from colosseum.phrases import listed, phrase

Spot = tuple[int, int]
Change = tuple[int, int, int, str]  # A piece's index, its new spot and its symbol.


class Scenery(NamedTuple):
    view_box: str
    floor: str  # Path data, as are the next two.
    dark_floor: str
    walls: str
    goals: list[Spot]
    traps: list[Spot]


def spot(level: Level, cell: int) -> Spot:
    """Return the cell's top left corner."""
    return cell % level.size * 10, cell // level.size * 10


@lru_cache(maxsize=256)
def scenery(level: Level) -> Scenery:
    """Return what never moves. Only walls that touch the room are in it, to give it an outline."""

    def squares(cells: Iterable[int], inset: float = 0) -> str:
        side = f"{10 - 2 * inset:g}"
        spots = (spot(level, cell) for cell in sorted(cells))
        return "".join(f"M{x + inset:g} {y + inset:g}h{side}v{side}h-{side}z" for x, y in spots)

    around = [row * level.size + column for row in (-1, 0, 1) for column in (-1, 0, 1)]
    walls = {cell + offset for cell in level.floor for offset in around} - level.floor
    dark = (cell for cell in level.floor if sum(divmod(cell, level.size)) % 2)
    left, top, right, bottom = (edge * 10 for edge in level.bounds)
    return Scenery(
        f"{left} {top} {right - left} {bottom - top}",
        squares(level.floor),
        squares(dark),
        squares(walls, inset=1),
        *([spot(level, cell) for cell in sorted(cells)] for cells in (level.goals, level.traps)),
    )


def pieces(level: Level, player: int, boxes: Sequence[int]) -> list[tuple[int, int, str]]:
    """Return where each piece stands and which symbol draws it, the player last."""
    blocks = [(*spot(level, box), "placed" if box in level.goals else "block") for box in boxes]
    return [*blocks, (*spot(level, player), "hero")]


def describe(level: Level, position: Position) -> str:
    """Describe the pieces for a screen reader, counting from the drawing's top left."""
    left, top, *_ = level.bounds
    you, *blocks = (
        phrase("column %(x)s, row %(y)s", x=cell % level.size - left, y=cell // level.size - top)
        for cell in (position.player, *position.boxes)
    )
    places = reduce(lambda one, other: phrase("%(one)s; %(other)s", one=one, other=other), blocks)
    return phrase("You are at %(you)s. Blocks: %(blocks)s.", you=you, blocks=places)


def describe_rows(level: Level) -> list[str]:
    """Describe the map for a screen reader, a row at a time."""
    left, top, right, bottom = level.bounds
    words = {"#": phrase("wall"), "T": phrase("trap")}
    words |= dict.fromkeys(".PB", phrase("floor")) | dict.fromkeys("G*+", phrase("node"))
    rows = level.grid(level.start, player_on_node="+")[top + 1 : bottom - 1]
    return [
        phrase("Row %(number)s: %(cells)s", number=number, cells=listed(cells))
        for number, row in enumerate(rows, 1)
        for cells in [[words[symbol] for symbol in row[left + 1 : right - 1]]]
    ]


def track(level: Level, positions: Iterable[Position]) -> list[list[Change]]:
    """Return what changes at each position, and at the first every piece.

    A block keeps its index, so that it can slide.
    """
    first, *later = positions
    boxes, player = first.boxes, len(first.boxes)
    index_of = {box: index for index, box in enumerate(boxes)}
    frames: list[list[Change]] = []
    for position in (first, *later):
        arrived = [] if frames else list(boxes)
        if position.boxes != boxes:
            arrived, left = list({*position.boxes} - {*boxes}), {*boxes} - {*position.boxes}
            index_of |= dict(zip(arrived, map(index_of.pop, left), strict=True))
            boxes = position.boxes
        indices = [*(index_of[box] for box in arrived), player]
        moved = pieces(level, position.player, arrived)
        frames.append([(index, *piece) for index, piece in zip(indices, moved, strict=True)])
    return frames


def solution_track(level: Level, solution: str) -> list[list[Change]]:
    return track(level, level.trail(solution))
