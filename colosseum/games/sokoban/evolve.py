"""Makes the tangled tiers' maps: change a small room bit by bit, keeping what tangles it more.

Length is not what makes a map hard to plan. What does is *switches*: turns from one block
to another.
Work is counted and never timed, so a seed gives the same map on every machine.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from colosseum.games.dice import Dice
from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.distances import Table, build_table
from colosseum.games.sokoban.rooms import (
    SIDES,
    SIZE,
    centred,
    draw_nodes,
    draw_room,
    neighbours,
    spread,
)
from colosseum.games.sokoban.states import live_cells
from colosseum.games.sokoban.tiers import Tier

_FRAME = frozenset(y * SIZE + x for y in range(3, 12) for x in range(3, 12))
_AROUND = (*SIDES, -SIZE - 1, -SIZE + 1, SIZE - 1, SIZE + 1)
_WORK_A_SECOND = 1_000_000  # Roughly, in the units of `Table.work`.
_STEP_WORTH = 0.03  # In switches. It leads the search on where their count is flat.
_LOSS_ALLOWED = 2.5  # The most switches that a change may cost and still be kept.
_STALE = 3 * _WORK_A_SECOND  # With no new best for this long, a poor room is abandoned.


class Room(NamedTuple):
    floor: frozenset[int]
    nodes: frozenset[int]


class Rated(NamedTuple):
    level: Level  # With the start that is furthest from being solved.
    switches: int
    merit: float
    work: int


def count_switches(level: Level, solution: str) -> int:
    """Count how often the solution goes on to push a different block."""
    player, last_pushed, switches = level.start.player, None, 0
    for move in solution:
        offset = level.offsets[move.lower()]
        player += offset
        if move.isupper():
            switches += last_pushed not in (None, player)
            last_pushed = player + offset
    return switches


def evolve(dice: Dice, tier: Tier) -> tuple[Level, Table]:
    """Return the most tangled map that the tier's share of work finds, and its table."""
    best, work = None, 0
    for found in _search(dice, tier):
        work += found.work
        if found.switches >= tier.switches and (best is None or found.merit > best.merit):
            tidied = _rate(_tidied(found.level))
            best = tidied if tidied.switches >= found.switches else best
        if best and work >= tier.seconds * _WORK_A_SECOND:
            return best.level, build_table(best.level)
    raise AssertionError("the search has no end")


def _search(dice: Dice, tier: Tier) -> Iterator[Rated]:
    """Yield every room that is tried, without end."""
    while True:
        room = _first_room(dice, tier)
        current = _rate(room)
        tried, most, stale = {room}, current.switches, 0
        while stale < _STALE or (most >= tier.switches and stale < 5 * _STALE):
            changed = _changed(dice, room)
            stale += 100
            if changed in tried or not _is_fit(changed, tier):
                continue
            tried.add(changed)
            yield (found := _rate(changed))
            most, stale = (
                (found.switches, 0) if found.switches > most else (most, stale + found.work)
            )
            luck = dice.random()
            if found.merit >= current.merit - _LOSS_ALLOWED * luck * luck:
                room, current = changed, found


def _first_room(dice: Dice, tier: Tier) -> Room:
    blocks = dice.choice(tier.blocks)
    while True:
        floor = draw_room(dice, tier.floor[2:12])
        nodes = floor and draw_nodes(dice, floor, blocks)
        if floor and nodes and floor <= _FRAME and _is_fit(Room(floor, nodes), tier):
            return Room(floor, nodes)


def _changed(dice: Dice, room: Room) -> Room:
    """Return the room with a wall added, removed or shifted, or a node moved next to another."""
    floor, nodes = room
    free, kind = sorted(floor - nodes), dice.random()
    walls = sorted({cell + side for cell in floor for side in SIDES} & _FRAME - floor)
    cell = dice.choice(free)
    if kind < 0.25:
        return Room(floor - {cell}, nodes)
    if kind < 0.5:
        return Room(floor | {dice.choice(walls)}, nodes)
    if kind < 0.7:
        near = [wall for wall in walls if wall - cell in _AROUND]
        return Room(floor - {cell} | {dice.choice(near or walls)}, nodes)
    spots = [c for c in free if any({c + side, c + 2 * side} <= floor for side in SIDES)]
    beside = [c for c in spots if any(c + offset in nodes for offset in _AROUND)]
    return Room(floor, nodes - {dice.choice(sorted(nodes))} | {dice.choice(beside or free)})


def _is_fit(room: Room, tier: Tier) -> bool:
    """Say whether the room is in one piece, with space to play and few enough positions."""
    floor, nodes = room
    if len(floor) not in tier.floor or len(spread([min(floor)], floor)) < len(floor):
        return False
    live = len(live_cells(floor, nodes, SIZE))
    return len(nodes) + 6 <= live <= tier.max_live


def _rate(room: Room) -> Rated:
    floor, nodes = room
    solved = Level(
        SIZE, floor, nodes, frozenset(), Position(min(floor - nodes), tuple(sorted(nodes)))
    )
    table = build_table(solved)
    level = replace(solved, start=table.deepest())
    solution = table.solution(level.start) or ""
    switches = count_switches(level, solution)
    return Rated(level, switches, switches + _STEP_WORTH * len(solution), table.work)


def _tidied(level: Level) -> Room:
    """Return the room centred, and without the blind alleys that its solution never enters."""
    used = {*level.goals, *level.start.boxes}
    used.update(at.player for at in level.trail(build_table(level).solution(level.start) or ""))
    floor = set(level.floor)
    while alleys := {cell for cell in floor - used if len(neighbours(cell, floor)) < 2}:
        floor -= alleys
    shift = min(centred(floor)) - min(floor)
    return Room(*(frozenset(cell + shift for cell in cells) for cells in (floor, level.goals)))
