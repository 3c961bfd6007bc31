"""Small rooms for the tangled tiers, and the random changes by which they evolve."""

from colosseum.games.dice import Dice
from colosseum.games.sokoban.rooms import (
    AROUND,
    SIDES,
    SIZE,
    Room,
    draw_nodes,
    draw_room,
    neighbours,
    spread,
)
from colosseum.games.sokoban.tiers import Tier

_FRAME = frozenset(y * SIZE + x for y in range(3, 12) for x in range(3, 12))
_FIRST_AREA = range(28, 38)


def first_room(dice: Dice, tier: Tier) -> Room:
    while True:
        floor = draw_room(dice, _FIRST_AREA)
        nodes = floor and draw_nodes(dice, floor, tier.heats[0].blocks)
        if floor and nodes and floor <= _FRAME and _is_fit(room := Room(floor, nodes), tier):
            return room


def child(dice: Dice, tier: Tier, parent: Room, blocks: int, tried: set[Room]) -> Room | None:
    """Return a fit room close to `parent`, if a few throws find one. Adds all to `tried`."""
    for throw in range(12):
        room = parent if throw < 6 else _changed(dice, parent)  # Then two changes at once.
        room = _changed(dice, room) if len(room.nodes) == blocks else _with_a_node(dice, room)
        if room not in tried:
            tried.add(room)
            if len(room.nodes) == blocks and _is_fit(room, tier):
                return room
    return None


def _changed(dice: Dice, room: Room) -> Room:
    """Return the room with a node moved, or a wall added, removed or shifted."""
    floor, nodes, kind = room.floor, room.nodes, dice.random()
    if kind < 0.45:
        node = dice.choice(sorted(nodes))
        near = [node + offset for offset in AROUND if node + offset in floor - nodes]
        if near and kind < 0.2:
            return Room(floor, nodes - {node} | {dice.choice(near)})
        return _with_a_node(dice, Room(floor, nodes - {node}))
    cell = dice.choice(sorted(floor - nodes))
    if kind < 0.55:
        return Room(floor - {cell}, nodes)
    walls = {each + side for each in floor for side in SIDES} & _FRAME - floor
    if kind < 0.75:
        near = [cell + offset for offset in AROUND if cell + offset in walls]
        return Room(floor - {cell} | {dice.choice(near or sorted(walls))}, nodes)
    wall = dice.choice(sorted(walls))
    if len(neighbours(wall, floor)) < 2 and dice.random() < 0.8:  # A lone notch seldom matters.
        return Room(floor | {wall, dice.choice(neighbours(wall, walls) or [wall])}, nodes)
    return Room(floor | {wall}, nodes)


def _with_a_node(dice: Dice, room: Room) -> Room:
    """Add a node, most often beside another, where blocks get in each other's way."""
    free = room.floor - room.nodes
    beside = free & {node + offset for node in room.nodes for offset in AROUND}
    spots = beside if beside and dice.random() < 0.8 else free
    return Room(room.floor, room.nodes | {dice.choice(sorted(spots))})


def _is_fit(room: Room, tier: Tier) -> bool:
    """Say whether the room is in one piece, with a run-up to every node and few enough layouts."""
    floor = room.floor
    return (
        len(floor) in tier.floor
        and all(any({n + side, n + 2 * side} <= floor for side in SIDES) for n in room.nodes)
        and len(spread([min(floor)], floor)) == len(floor)
        and len(room.nodes) + 5 <= len(room.live) <= tier.max_live
    )
