import csv
import pickle
import tracemalloc
from itertools import combinations, islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colosseum.games.sokoban import search
from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.distances import TooLarge, Winnable, build_table, solve
from colosseum.games.sokoban.levels import read_levels
from tests.games.reference import shared_levels, shortest

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def walled(*rows):
    size = max(len(rows), *map(len, rows)) + 2
    padded = ["", *rows] + [""] * (size - len(rows) - 1)
    return Level.from_grid([f"#{row}".ljust(size, "#") for row in padded])


ROOM = walled(".....", ".PB..", ".TB#.", "..GG.", ".....")


@st.composite
def small_levels(draw):
    """Random walls, traps and nodes, with blocks kept off the sides so that many can be won."""
    blocks = draw(st.integers(1, 3))
    cells = [y * 7 + x for y in range(1, 5) for x in range(1, 6)]
    boxes = draw(st.permutations([y * 7 + x for y in (2, 3) for x in (2, 3, 4)]))[:blocks]
    goals = draw(st.permutations(cells))[:blocks]
    player, *rest = draw(st.permutations([c for c in cells if c not in boxes + goals]))
    walls, traps = rest[: draw(st.integers(0, 3))], rest[3 : draw(st.integers(3, 5))]
    floor = frozenset(cells).difference(walls)
    start = Position(player, tuple(sorted(boxes)))
    return Level(7, floor, frozenset(goals), frozenset(traps), start)


def assert_solves(level, solution):
    trail = list(level.trail(solution))
    assert level.is_solved(trail[-1])
    assert not any(map(level.is_trapped, trail))
    pushes = [before.boxes != after.boxes for before, after in pairwise(trail)]
    assert pushes == [letter.isupper() for letter in solution]


@seeded
@given(small_levels(), st.text("udlr", max_size=8))
def test_distances_and_dead_ends_agree_with_a_forward_search(level, moves):
    table = build_table(level)
    winnable = table.winnable()
    for position in set(level.trail(moves)):
        expected = shortest(level, position)
        assert table.distance(position) == expected
        assert (position in winnable) == (expected is not None)


@seeded
@given(small_levels())
def test_solutions_are_legal_and_as_short_as_a_forward_search_finds(level):
    expected = shortest(level, level.start)
    for solution in (solve(level), build_table(level).solution(level.start)):
        if expected is None:
            assert solution is None
        else:
            assert len(solution) == expected
            assert_solves(level, solution)


def test_every_position_of_a_room_has_the_right_distance():
    level = walled("....", ".BT.", "PGB.", "..G.")
    table = build_table(level)
    for boxes in combinations(sorted(level.floor), 2):
        for player in level.floor.difference(boxes):
            position = Position(player, boxes)
            assert table.distance(position) == shortest(level, position)


def switches_of_every_optimum(level, table, position, last=None):
    if level.is_solved(position):
        return {0}
    counts = set()
    for direction in "udlr":
        after = level.step(position, direction)
        if after and table.distance(after) == table.distance(position) - 1:
            pushed = set(after.boxes) - set(position.boxes)
            is_switch = bool(pushed and last and after.player not in last)
            rest = switches_of_every_optimum(level, table, after, pushed or last)
            counts |= {count + is_switch for count in rest}
    return counts


def test_the_fewest_switches_are_the_least_of_all_optimal_solutions():
    level = walled(".....", ".PB..", "..B#.", ".GG..")
    table = build_table(level)
    starts = table.openings(range(18))
    counts = {start: switches_of_every_optimum(level, table, start) for start in starts}
    assert any(len(each) > 1 for each in counts.values())
    assert all(table.fewest_switches(start) == min(each) for start, each in counts.items())


def test_a_trap_in_the_way_is_walked_around():
    assert len(solve(walled("P..BG", "....#"))) == 3
    assert len(solve(walled("PT.BG", "....#"))) == 5


def test_a_solved_level_needs_no_moves():
    assert solve(walled("P*.")) == ""


def test_a_room_packed_with_blocks_is_no_burden():
    assert solve(walled("P" + "#" * 39, *["*" * 40] * 39)) == ""


def test_a_level_with_fewer_live_cells_than_blocks_is_unsolvable():
    level = walled("PBB.", "####", "G###")
    assert solve(level) is None
    assert level.start not in build_table(level).winnable()


def test_distances_stay_right_past_255_steps():
    winding = ["#" * 25 + ".", "." * 26, "." + "#" * 25, "." * 26] * 6
    level = walled("P" + "." * 25, *winding[:-1], ".BG")
    expected = shortest(level, level.start)
    assert expected > 255
    assert build_table(level).distance(level.start) == len(solve(level)) == expected


def test_distances_stay_right_past_64_live_cells():
    level = walled("G" + "." * 11, *["." * 12] * 9, "." * 10 + "B.", "P" + "." * 11)
    assert build_table(level).distance(level.start) == shortest(level, level.start)


@pytest.mark.parametrize("prove", [solve, build_table])
def test_a_level_with_too_many_positions_is_refused_before_memory_is_spent(prove):
    level = walled("P" + "." * 11, ".BBBBBB.....", ".GGGGGG.....", *["." * 12] * 9)
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match=r"6 blocks .* limit of 64,000,000"):
            prove(level)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_a_search_too_deep_to_count_is_refused(monkeypatch):
    monkeypatch.setattr(search, "MAX_STEPS", 3)
    with pytest.raises(TooLarge, match="3 steps"):
        build_table(ROOM)


def test_winnable_positions_survive_storage_and_pickling():
    table = build_table(ROOM)
    winnable = table.winnable()
    pairs = combinations(sorted(ROOM.floor), 2)
    positions = [Position(player, boxes) for boxes in pairs for player in ROOM.floor]
    expected = [table.distance(position) is not None for position in positions]
    assert set(expected) == {True, False}
    for copy in (
        Winnable.from_bytes(ROOM, winnable.to_bytes()),
        pickle.loads(pickle.dumps(winnable)),
    ):
        assert [position in copy for position in positions] == expected
        assert copy.nbytes > len(winnable.to_bytes())


def test_damaged_or_foreign_bytes_are_refused():
    data = build_table(ROOM).winnable().to_bytes()
    with pytest.raises(ValueError, match="damaged"):
        Winnable.from_bytes(ROOM, data[:-3])
    with pytest.raises(ValueError, match="another level"):
        Winnable.from_bytes(walled("PBG"), data)


def solve_collection(file, count=None):
    """The optimum of each level that is not refused, checked against those on record."""
    rows = csv.DictReader(shared_levels(file.split(".")[0] + ".optimal.csv").splitlines())
    known = {int(row["level"]): int(row["optimal_moves"]) for row in rows}
    optima = []
    for entry in islice(read_levels(shared_levels(file)), count):
        try:
            solution = solve(entry.level)
        except TooLarge:
            continue
        assert_solves(entry.level, solution)
        assert len(solution) == known.get(entry.number, len(solution)), entry.number
        optima.append(len(solution))
    return optima


@pytest.mark.parametrize("file", ["boxoban-hard.txt", "microban.xsb"])
def test_public_levels_get_their_known_optima(file):
    assert len(solve_collection(file, 60)) == 60


def test_open_rooms_get_the_optima_in_their_titles():
    entries = list(read_levels(shared_levels("open-rooms.xsb")))
    assert len(entries) == 10
    for entry in entries:
        assert entry.title.endswith(f"optimum {len(solve(entry.level))}")


@pytest.mark.stress
def test_all_of_boxoban_is_solved():
    assert len(solve_collection("boxoban-hard.txt")) == 1000


@pytest.mark.stress
def test_nearly_all_of_microban_is_solved():
    optima = solve_collection("microban.xsb")
    assert len(optima) >= 148
    assert max(optima) > 255
