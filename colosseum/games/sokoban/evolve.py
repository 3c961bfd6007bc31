"""Makes the tangled tiers' maps: change small rooms bit by bit, keeping what tangles them more.

Length is not what makes a map hard to plan. What does is *switches*: turns from one block
to another. How far a room can go depends much on where it began, so families of rooms race.
They start with few blocks, which are cheap to search, and the best go on with one block more.

Early heats favour tight rooms, which have more to gain from another block. Late ones may favour
open rooms: where nearly every push is forced, a strong player finds the optimum by elimination.

Work is counted, never timed, and merit is a whole number, so a seed gives the same map everywhere.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest

from colosseum.games.dice import Dice
from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.breeding import child, first_room
from colosseum.games.sokoban.distances import Table, build_table
from colosseum.games.sokoban.rooms import SIZE, Room, centred, neighbours, pockets
from colosseum.games.sokoban.survey import Finding, survey
from colosseum.games.sokoban.tiers import Heat, Tier

_FIRST_ROOMS = 12  # A family starts from the best of a few rooms.
_BATCH, _LITTER = 24, 4  # Rooms in one survey, and how many of them share a parent.
_BATCH_STATES = 2_500_000  # A larger survey outgrows the processor's cache, at half the speed.
_FEW_STATES, _MOST_STATES = 4_000, 2_000_000
_GROWTH = 6  # A child with so many times the states of its parent is given up.
# The merit that a parent loses with each litter, so that others get their turn. Most places for
# one more block spoil a room, so rooms that lack it go on trying until one with it does as well.
_FATIGUE, _FATIGUE_OF_SMALLER = 40, 400


@dataclass
class _Parent:
    finding: Finding
    promise: int


class _Family:
    """Rooms of one descent, in one heat. Of those that play alike, it keeps one."""

    def __init__(self, findings: list[Finding], heat: Heat) -> None:
        self.best, self.heat = findings[0], heat
        self.tried: set[Room] = set()
        self._parents: dict[tuple[int, int, int], _Parent] = {}
        for finding in findings:
            self.add(finding)

    def merit(self, finding: Finding) -> int:
        """Rate a room in hundredths of a switch. Steps lead the way where switches are flat."""
        tenths_of_doublings = (max(finding.reached, _FEW_STATES) ** 10).bit_length()
        size = self.heat.breadth * tenths_of_doublings - 2 * len(finding.room.floor)
        return 100 * finding.switches + 5 * finding.steps + size

    def add(self, finding: Finding) -> None:
        self.best = max(self.best, finding, key=lambda each: (each.blocks, self.merit(each)))
        alike = finding.blocks, finding.switches, finding.steps
        parent = self._parents.setdefault(alike, _Parent(finding, self.merit(finding)))
        if (gain := self.merit(finding) - self.merit(parent.finding)) >= 0:
            self._parents[alike] = _Parent(finding, parent.promise + gain)

    def branch(self, heat: Heat) -> "_Family":
        findings = (parent.finding for parent in self._parents.values())
        return _Family([each for each in findings if each.blocks == self.best.blocks], heat)

    def parents(self, litters: int) -> Iterator[Finding]:
        """Yield the most promising rooms, once for each child."""
        for parent in nlargest(litters, self._parents.values(), key=lambda each: each.promise):
            lacks_a_block = parent.finding.blocks < self.heat.blocks
            parent.promise -= _FATIGUE_OF_SMALLER if lacks_a_block else _FATIGUE
            yield from [parent.finding] * _LITTER


def evolve(dice: Dice, tier: Tier) -> tuple[Level, Table]:
    """Return the most tangled map that the tier's race finds, and its table."""
    while True:
        finalists = _finalists(dice, tier)
        # Where none is good enough yet, the best get extra time in turn before all begins anew.
        for family in _leaders(finalists, 3):
            if proven := _best_map(finalists, tier):
                return proven
            _race(dice, tier, [family], tier.heats[-1].work)
        if proven := _best_map(finalists, tier):
            return proven


def _finalists(dice: Dice, tier: Tier) -> list[_Family]:
    """Run the heats, and return the families of those that had the tier's number of blocks."""
    families = [_founded(dice, tier) for _ in range(tier.heats[0].families)]
    finalists = []
    for heat in tier.heats:
        families = [family.branch(heat) for family in _leaders(families, heat.families)]
        _race(dice, tier, families, heat.work)
        if heat.blocks in tier.blocks:
            finalists += families
    return finalists


def _leaders(families: list[_Family], count: int) -> list[_Family]:
    return nlargest(count, families, key=lambda family: family.merit(family.best))


def _founded(dice: Dice, tier: Tier) -> _Family:
    rooms = [first_room(dice, tier) for _ in range(_FIRST_ROOMS)]
    return _Family(survey(rooms, [_MOST_STATES] * len(rooms))[0], tier.heats[0])


def _race(dice: Dice, tier: Tier, families: list[_Family], work: int) -> None:
    """Breed rooms in every family, until `work` millions are spent."""
    left = work * 1_000_000
    while left > 0:
        batch = min(_BATCH, _BATCH_STATES // max(family.best.reached for family in families))
        litters = max(1, batch // _LITTER // len(families))
        births = [
            (family, room, min(_GROWTH * max(parent.reached, _FEW_STATES), _MOST_STATES))
            for family in families
            for parent in family.parents(litters)
            if (room := child(dice, tier, parent.room, family.heat.blocks, family.tried))
        ]
        if not births:
            return
        homes, rooms, limits = zip(*births, strict=True)
        findings, spent = survey(rooms, limits)
        left -= spent
        for family, finding, limit in zip(homes, findings, limits, strict=True):
            if finding.reached <= limit:
                family.add(finding)


def _best_map(families: list[_Family], tier: Tier) -> tuple[Level, Table] | None:
    findings = [family.best for family in families if family.best.switches >= tier.switches]
    findings.sort(key=lambda finding: (finding.blocks, finding.switches), reverse=True)
    return next(filter(None, (_proven(finding, tier) for finding in findings)), None)


def _proven(finding: Finding, tier: Tier) -> tuple[Level, Table] | None:
    """Return the finished map and its table, if its own table shows that it is of the tier."""
    level = _tidied(Level(SIZE, finding.room.floor, finding.room.nodes, frozenset(), finding.start))
    table = build_table(level)
    is_of_tier = (
        len(level.goals) in tier.blocks
        and len(level.floor) in tier.floor
        and table.distance(level.start) in tier.steps
        and table.fewest_switches(level.start) >= tier.switches
    )
    return (level, table) if is_of_tier else None


def _tidied(level: Level) -> Level:
    """Centre the map, and wall up the blocks, pockets and alleys that its solution never uses."""
    trail = list(level.trail(build_table(level).solution(level.start) or ""))
    idle = set(level.start.boxes).intersection(*(position.boxes for position in trail))
    route = level.goals - idle | {position.player for position in trail}
    floor = set(level.floor - idle)
    floor -= pockets(floor, route)
    while alleys := {cell for cell in floor - route if len(neighbours(cell, floor)) < 2}:
        floor -= alleys
    shift = min(centred(floor)) - min(floor)
    boxes = tuple(box + shift for box in level.start.boxes if box not in idle)
    goals = frozenset(goal + shift for goal in level.goals - idle)
    start = Position(level.start.player + shift, boxes)
    return Level(SIZE, centred(floor), goals, frozenset(), start)
