import gc
import os
import subprocess
import sys
import zlib
from dataclasses import replace
from functools import cache
from math import ceil
from pathlib import Path

import pytest

from colosseum.games.dice import Dice
from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.bots import greedy_moves, random_moves, safe_path
from colosseum.games.sokoban.breeding import first_room
from colosseum.games.sokoban.distances import Table, build_table, solve
from colosseum.games.sokoban.evolve import evolve
from colosseum.games.sokoban.generate import generate
from colosseum.games.sokoban.rooms import Room
from colosseum.games.sokoban.survey import survey
from colosseum.games.sokoban.tiers import TIERS, Heat
from tests.games.reference import shortest

GOLDEN = Path(__file__).parent / "golden" / "ladder.txt"
SAMPLES = {1: 30, 2: 30, 3: 30, 4: 20, 5: 12, 6: 5, 7: 1, 8: 1}
SIDES = (-15, 15, -1, 1)

every_tier = pytest.mark.parametrize("tier", TIERS)
drawn_tiers = pytest.mark.parametrize("tier", range(1, 7))


@cache
def maps(tier):
    """Levels with their optimal solutions."""
    made = (generate(tier, str(seed)) for seed in range(SAMPLES[tier]))
    return [(level, table.solution(level.start)) for level, table in made]


def ladder():
    pages = []
    for tier in TIERS:
        for seed, (level, solution) in enumerate(maps(tier)[:3]):
            pages += [f"tier {tier}, seed {seed}: {solution}", *level.grid(level.start), ""]
    return "\n".join(pages)


def region(start, cells):
    found, queue = {start}, [start]
    for cell in queue:
        fresh = {cell + side for side in SIDES} & cells - found
        found |= fresh
        queue += fresh
    return found


def wins(level, moves):
    trail = list(level.trail(moves))
    return level.is_solved(trail[-1]) and not any(map(level.is_trapped, trail))


def budget(solution):
    return ceil(1.6 * len(solution))


def test_the_ladder_never_changes():
    assert ladder() == GOLDEN.read_text()


def test_no_dropped_rooms_table_waits_for_the_garbage_collector():
    def tables():
        return sum(isinstance(each, Table) for each in gc.get_objects())

    gc.disable()
    try:
        before = tables()
        generate(5, "0")
        assert tables() == before
    finally:
        gc.enable()


def test_a_map_does_not_depend_on_the_process_that_makes_it():
    code = "from colosseum.games.sokoban.generate import generate as g; l = g(4, '雪')[0]"
    output = subprocess.check_output(
        [sys.executable, "-c", f"{code}; print(l.grid(l.start))"],
        env=os.environ | {"PYTHONHASHSEED": "12345"},
        cwd=Path(__file__).parents[2],
        text=True,
    )
    level, _ = generate(4, "雪")
    assert output.strip() == str(level.grid(level.start))


@every_tier
def test_maps_have_their_tiers_blocks_and_a_proven_optimum_in_range(tier):
    for level, solution in maps(tier):
        assert len(level.start.boxes) == len(level.goals) in TIERS[tier].blocks
        assert len(solution) in TIERS[tier].steps
        assert wins(level, solution)
        optimum = shortest(level, level.start) if tier <= 3 else len(solve(level))
        assert len(solution) == optimum


def assert_tangled(tier, level, table):
    trail = list(level.trail(table.solution(level.start)))
    route = {position.player for position in trail} | level.goals
    assert table.fewest_switches(level.start) >= TIERS[tier].switches >= 25
    assert len(level.start.boxes) == len(level.goals) in TIERS[tier].blocks
    assert len(trail) - 1 in TIERS[tier].steps
    assert Level.from_grid(level.grid(level.start)) == level  # So the player is on no node.
    assert region(level.start.player, level.floor) == level.floor
    assert all(any(box not in each.boxes for each in trail) for box in level.start.boxes)
    for cell in level.floor - route:
        assert len({cell + side for side in SIDES} & level.floor) >= 2


@pytest.mark.parametrize("tier", [7, 8])
def test_evolved_maps_are_tangled_with_no_idle_block_or_unused_alley(tier):
    for level, _ in maps(tier):
        assert_tangled(tier, level, build_table(level))


@pytest.mark.stress
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("tier", [7, 8])
def test_evolved_maps_of_other_seeds_are_tangled_too(tier, seed):
    level, table = generate(tier, f"sweep-{seed}")
    assert_tangled(tier, level, table)
    assert table.distance(level.start) == len(solve(level))


def test_a_race_that_falls_short_goes_on_until_it_has_a_proven_map():
    brief = TIERS[7]._replace(
        blocks=range(3, 4), steps=range(500), switches=13, heats=(Heat(2, 2, 1), Heat(3, 1, 1))
    )
    level, table = evolve(Dice(0), brief)
    assert table.fewest_switches(level.start) >= 13
    for position in list(level.trail(table.solution(level.start)))[::25]:
        for after in filter(None, (level.step(position, way) for way in "udlr")):
            assert table.distance(after) == shortest(level, after)


@pytest.mark.parametrize("blocks", [2, 4, 5])
def test_a_survey_of_many_rooms_agrees_with_each_ones_table(blocks):
    dice, tier = Dice("survey"), TIERS[7]._replace(heats=(Heat(blocks, 1, 1),))
    rooms = [first_room(dice, tier) for _ in range(8)]
    findings, _ = survey(rooms, [10**9] * len(rooms))
    for room, start, switches, steps, reached in findings:
        table = build_table(Level(15, room.floor, room.nodes, frozenset(), start))
        assert start.player not in room.nodes
        assert steps == table.distance(start)
        assert 0 <= switches - table.fewest_switches(start) <= 2
        assert reached == int.from_bytes(zlib.decompress(table.winnable().to_bytes())).bit_count()


def test_a_survey_gives_up_only_the_room_that_passes_its_limit():
    level, _ = maps(7)[0]
    room = Room(level.floor, level.goals)
    (cut, whole), _ = survey([room, room], [100, 10**9])
    assert 100 < cut.reached < whole.reached
    assert [whole] == survey([room], [10**9])[0]


def test_the_table_handed_back_is_the_finished_maps_own():
    level, table = generate(4, "table")
    assert table.winnable().to_bytes() == build_table(level).winnable().to_bytes()
    assert all(table.distance(level.start._replace(player=trap)) is None for trap in level.traps)


@drawn_tiers
def test_nothing_starts_on_a_node_or_a_trap(tier):
    for level, _ in maps(tier):
        assert (level.goals | level.traps).isdisjoint([level.start.player, *level.start.boxes])
        assert Level.from_grid(level.grid(level.start)) == level


@every_tier
def test_rooms_are_centred_inside_a_ring_of_wall(tier):
    for level, _ in maps(tier):
        assert level.size == 15
        for line in zip(*(divmod(cell, 15) for cell in level.floor), strict=True):
            assert min(line) >= 1
            assert max(line) <= 13
            assert abs(min(line) + max(line) - 14) <= 1


@drawn_tiers
def test_rooms_are_connected_without_stubs_or_unused_pockets(tier):
    for level, solution in maps(tier):
        safe = level.floor - level.traps
        used = level.goals | {position.player for position in level.trail(solution)}
        assert region(level.start.player, safe) == safe
        for cell in safe:
            beside = {cell + side for side in SIDES} & safe
            assert len(beside) >= 2
            assert all(region(near, safe - {cell}) & used for near in beside)


@drawn_tiers
def test_maps_differ_and_spread_over_the_tiers_range(tier):
    steps = TIERS[tier].steps
    optima = [len(solution) for _, solution in maps(tier)]
    assert len({level for level, _ in maps(tier)}) == SAMPLES[tier]
    assert max(optima) - min(optima) >= len(steps) * 0.4


@drawn_tiers
def test_traps_lie_beside_the_short_way_from_tier_3_up(tier):
    for level, solution in maps(tier):
        used = level.goals | {position.player for position in level.trail(solution)}
        assert bool(level.traps) == (tier >= 3)
        assert all(any(trap + side in used for side in SIDES) for trap in level.traps)


def test_most_maps_would_be_shorter_straight_through_their_traps():
    shorter = [
        len(solve(replace(level, traps=frozenset()))) < len(solution) for level, solution in maps(4)
    ]
    assert sum(shorter) > len(shorter) / 2


@pytest.mark.parametrize("tier", [3, 4, 5, 6])
def test_neither_greed_nor_luck_wins_from_tier_3_up(tier):
    dice, lucky = Dice("luck"), []
    for level, solution in maps(tier):
        assert not wins(level, greedy_moves(level, budget(solution)))
        lucky += [wins(level, random_moves(level, budget(solution), dice)) for _ in range(40)]
    assert sum(lucky) < len(lucky) / 100


def can_go_first(level, table, box):
    """Whether the block can reach a node, with the others untouched, and leave the map winnable."""
    others = set(level.start.boxes) - {box}
    seen, queue = {level.start}, [level.start]
    for position in queue:
        if not level.goals.isdisjoint(position.boxes):
            return True
        for after in {level.step(position, direction) for direction in "udlr"} - seen - {None}:
            if others <= set(after.boxes) and table.distance(after) is not None:
                seen.add(after)
                queue.append(after)
    return False


@pytest.mark.parametrize("tier", [4, 5, 6])
def test_some_block_cannot_go_first_from_tier_4_up(tier):
    for level, _ in maps(tier):
        table = build_table(level)
        assert not all(can_go_first(level, table, box) for box in level.start.boxes)


def test_a_lone_block_can_always_go_first():
    for level, _ in maps(1):
        assert can_go_first(level, build_table(level), *level.start.boxes)


def test_the_greedy_bot_plays_one_block_perfectly():
    for level, solution in maps(1):
        moves = greedy_moves(level, budget(solution))
        assert wins(level, moves)
        assert len(moves) == len(solution)


def test_bots_keep_to_the_budget_and_are_never_blocked():
    for level, _ in maps(2) + maps(4):
        for moves in (greedy_moves(level, 12), random_moves(level, 12, Dice("bot"))):
            assert len(moves) <= 12
            assert set(moves) <= set("udlr")
            assert all(map(level.step, level.trail(moves), moves))


def test_bots_stop_when_walled_in():
    level = Level.from_grid(["#####", "#PB##", "###G#", "#####", "#####"])
    assert greedy_moves(level, 9) == random_moves(level, 9, Dice()) == ""


def test_a_safe_path_goes_around_traps_and_blocks():
    level = Level.from_grid(["######", "#PT.G#", "#.B.##", "#...##", "####.#", "######"])
    assert safe_path(level, level.start, 9) == "ddrruu"
    assert safe_path(level, level.start, level.start.player) == ""
    for trap_block_wall_or_cut_off in (8, 14, 0, 28):
        assert safe_path(level, level.start, trap_block_wall_or_cut_off) is None
