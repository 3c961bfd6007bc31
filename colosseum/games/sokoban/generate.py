"""Makes proven maps: draw a room, build its table, and pick a start at the wanted distance."""

from collections.abc import Set
from dataclasses import replace
from functools import cache
from itertools import combinations

from colosseum.games.dice import Dice
from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.bots import deliveries, greedy_moves
from colosseum.games.sokoban.distances import Table, build_table
from colosseum.games.sokoban.evolve import evolve
from colosseum.games.sokoban.rooms import (
    SIDES,
    SIZE,
    draw_nodes,
    draw_room,
    neighbours,
    pockets,
    spread,
)
from colosseum.games.sokoban.states import live_cells
from colosseum.games.sokoban.tiers import TIERS, Tier

_STARTS_PER_ROOM = 12


def generate(tier: int, seed: str) -> tuple[Level, Table]:
    """Return the map of that tier and seed, the same on every installation, and its table."""
    dice, spec = Dice("sokoban", tier, seed), TIERS[tier]
    if spec.heats:
        return evolve(dice, spec)
    blocks, wanted = dice.choice(spec.blocks), dice.choice(spec.steps)
    shortest = wanted
    while True:
        room = _draw_store(dice, spec, blocks)
        table = build_table(room, wanted)  # Most rooms are dropped, and need no more of it.
        if level := _furnish(dice, spec, room, table, range(shortest, wanted + 1)):
            table.deepen()
            return level, table
        # Few rooms are deep enough for the top of a long tier, so each miss asks for 5% less.
        shortest = max(spec.steps.start, shortest - len(spec.steps) // 20)


def _draw_store(dice: Dice, spec: Tier, blocks: int) -> Level:
    """Return a room in its solved state, with space to play but few enough positions to prove."""
    while True:
        floor = draw_room(dice, spec.floor)
        nodes = floor and draw_nodes(dice, floor, blocks)
        if floor and nodes and 3 * blocks < len(live_cells(floor, nodes, SIZE)) <= spec.max_live:
            solved = Position(min(floor - nodes), tuple(sorted(nodes)))
            return Level(SIZE, floor, nodes, frozenset(), solved)


def _furnish(dice: Dice, spec: Tier, room: Level, table: Table, steps: range) -> Level | None:
    """Add a start and traps that make the room a good puzzle, if a few tries find them."""
    openings = table.openings(steps)
    known: dict[Position, frozenset[int]] = {}  # Routes from different starts soon join.
    has_filler = cache(lambda route: _has_filler(room.floor, route, spec.max_stray))
    for _ in range(min(_STARTS_PER_ROOM, len(openings))):
        start = openings[dice.between(0, len(openings) - 1)]
        optimal = table.distance(start) or 0
        if has_filler(route := _route(room, table, known, start, optimal)):
            continue
        level = replace(room, start=start)
        if spec.beats_greed and _yields_to_greed(level, optimal):
            continue
        if spec.order_matters and not _order_matters(level, table):
            continue
        traps = _tempting_walls(level.floor, route, dice.choice(spec.traps))
        if len(traps) in spec.traps:
            # A trap is a wall to the search, so the table stays true.
            return replace(level, floor=level.floor | traps, traps=traps)
    return None


def _route(
    room: Level, table: Table, known: dict[Position, frozenset[int]], position: Position, steps: int
) -> frozenset[int]:
    """Return the nodes, and the cells walked from a position of a known distance."""
    if position not in known:
        rest = room.goals
        if steps:
            rest = _route(room, table, known, table.onward(position, steps), steps - 1)
        known[position] = rest if position.player in rest else rest | {position.player}
    return known[position]


def _has_filler(floor: Set[int], route: Set[int], max_stray: int) -> bool:
    """Say whether some floor is far from the route, or in an unused pocket behind one cell."""
    return max(spread(route, floor).values()) > max_stray or bool(pockets(floor, route))


def _yields_to_greed(level: Level, optimal: int) -> bool:
    """Say whether the greedy bot wins when given more steps than any run is."""
    *_, end = level.trail(greedy_moves(level, 2 * optimal))
    return level.is_solved(end)


def _order_matters(level: Level, table: Table) -> bool:
    """Say whether some block cannot go first: alone, it reaches no node or ruins the map."""
    table.deepen()
    return any(
        all(table.distance(after) is None for _, after in deliveries(level, level.start, box))
        for box in level.start.boxes
    )


def _tempting_walls(floor: Set[int], route: Set[int], limit: int) -> frozenset[int]:
    """Return the walls that, if they were floor, would give the best short cuts along the route."""

    def appeal(wall: int) -> tuple[int, int, int]:
        ends = neighbours(wall, route)
        walks = {end: spread([end], floor) for end in ends[:-1]}
        detour = max((walks[a][b] for a, b in combinations(ends, 2)), default=0)
        return detour, len(ends), wall

    walls = {cell + side for cell in route for side in SIDES} - floor
    # A trap with floor on opposite sides looks like a way through, not like a notch in the wall.
    gaps = [wall for wall in walls if any({wall - s, wall + s} <= floor for s in (1, SIZE))]
    traps: set[int] = set()
    for wall in sorted(gaps, key=appeal, reverse=True):
        if len(traps) < limit and not neighbours(wall, traps):
            traps.add(wall)
    return frozenset(traps)
