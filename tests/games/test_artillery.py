import json
import math
from pathlib import Path
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from colosseum.errors import Refusal
from colosseum.games.artillery import benchmark, bots, rules
from colosseum.games.artillery.aims import parse_shots
from colosseum.games.artillery.generate import generate, generate_set
from colosseum.games.artillery.physics import BASE, RADIUS, Field, Point, draw_physics, launch
from colosseum.games.artillery.rules import Aim, fire

GOLDEN = Path(__file__).parent / "golden/benchmark_v1.jsonl"
FLAT = Field((100.0,) * 65, 0.0, Point(250.0, 100.0), Point(750.0, 100.0))
seeds = st.integers(0, 10**6).map(str)
aims = st.builds(Aim, *(st.integers(0, most).map(lambda n: n / 10) for most in (1800, 1000)))


def benchmark_lines():
    return [json.dumps(attempt) for attempt in benchmark.baselines()["bracketing"]]


def test_the_benchmark_never_changes():
    assert benchmark_lines() == GOLDEN.read_text().splitlines()


def test_the_ten_maps_differ_in_kind():
    def traits(field):
        first, last = sorted(round(end.x / 15.625) for end in (field.tank, field.target))
        between, ends = field.terrain[first:last], (field.tank.elevation, field.target.elevation)
        forward = field.target.x - field.tank.x
        yield "right" if forward > 0 else "left"
        yield "tail" if forward * field.wind > 0 else "head"
        yield "above" * (ends[1] > ends[0] + 80) + "below" * (ends[1] < ends[0] - 80)
        yield "ridge" * (max(between) > max(ends) + 70) + "valley" * (min(between) < min(ends) - 70)

    found = {trait for name in benchmark.MAPS for trait in traits(benchmark.field_of(name))}
    assert found >= {"left", "right", "head", "tail", "above", "below", "ridge", "valley"}


@given(seeds, aims)
def test_a_mirrored_map_gives_a_mirrored_shot(seed, aim):
    field, physics = generate(seed), draw_physics(seed)
    ends = (Point(1000 - end.x, end.elevation) for end in (field.tank, field.target))
    shot = fire(field, physics, aim)
    twin = fire(Field(field.terrain[::-1], -field.wind, *ends), physics, Aim(180 - aim[0], aim[1]))
    assert (twin.result, twin.landed) == (shot.result, shot.landed)
    assert (1000 - twin.x, *twin[5:]) == pytest.approx(shot[4:], abs=0.11)


@given(seeds, seeds)
def test_every_map_can_be_hit_with_one_decimal_under_any_physics(seed, run_seed):
    (shot,) = bots.play(bots.solver, generate(seed), draw_physics(run_seed))
    assert shot.result == "hit" and (round(shot.angle, 1), round(shot.power, 1)) == shot.aim


@given(seeds, aims)
def test_no_shell_passes_through_the_ground_or_the_target(seed, aim):
    field = generate(seed)
    shot = fire(field, BASE, aim)
    x, y = launch(field, BASE, *aim).at(np.linspace(0, shot.flight_time - 0.006, 4000))
    samples = np.linspace(0, 1000, 65)
    assert (y > np.interp(x, samples, field.terrain)).all()
    assert np.hypot(x - field.target.x, y - field.target.elevation).min() > RADIUS
    stop = {
        "hit": math.dist((shot.x, shot.elevation), field.target) - RADIUS,
        "off_map": min(shot.x, 1000 - shot.x),
    }.get(shot.result, shot.elevation - np.interp(shot.x, samples, field.terrain))
    assert abs(stop) < 0.2


def test_a_one_sample_ridge_stops_the_fastest_shell():
    wall = FLAT._replace(terrain=(100.0,) * 30 + (400.0,) + (100.0,) * 34)
    assert 453 < fire(wall, BASE, Aim(20, 100)).x < 469


@pytest.mark.parametrize(
    ("aim", "result", "landed", "x"),
    [
        (Aim(90, 100), "miss", "short", 250),
        (Aim(45, 0), "miss", "short", 250),
        (Aim(135, 100), "off_map", "short", 0),
        (Aim(45, 100), "off_map", "long", 1000),
    ],
)
def test_odd_shots_give_sensible_feedback(aim, result, landed, x):
    shot = fire(FLAT, BASE, aim)
    assert (shot.result, shot.landed, shot.x) == (result, landed, x)
    assert shot.flight_time > 0 and shot.apex_height >= 110


def test_a_shell_may_leave_by_the_top_and_come_back_to_hit():
    assert fire(FLAT, BASE, bots.hitting_aim(FLAT, BASE, 75)).apex_height > 400


def test_over_200_days_copied_shots_fail_and_the_solver_never_does():
    copied = []
    for day in range(200):
        fields = generate_set(f"day {day}", 10)
        mine, theirs = draw_physics(f"{day} mine"), draw_physics(f"{day} theirs")
        winning = [bots.play(bots.solver, field, theirs) for field in fields]
        assert sum(map(rules.score, winning)) == 50
        replayed = [fire(f, mine, shots[0].aim) for f, shots in zip(fields, winning, strict=True)]
        copied.append(sum(rules.score([shot]) for shot in replayed))
    print(f"Copied shots average {mean(copied):.1f} of 50")
    assert mean(copied) < 10


@pytest.mark.parametrize(
    "written",
    [
        "45:70,50.5:72",
        " 45 : 70 ; 50.54:72.0\n",
        ["45:70", [50.5, "72"]],
        [{"angle": "45°", "power": 70}, {"angle": 50.5, "power": 72, "result": "miss"}],
        '[{"angle": 45, "power": 70}, "50.5:72"]',
    ],
)
def test_shots_read_the_same_however_they_are_written(written):
    assert parse_shots(written) == [Aim(45, 70), Aim(50.5, 72)]


@given(st.recursive(st.text('0123456789:,.[]{}"e- ') | st.floats() | st.none(), st.lists))
def test_any_other_shots_are_refused_by_name(written):
    try:
        assert all(0 <= a <= 180 and 0 <= p <= 100 for a, p in parse_shots(written))
    except Refusal as refusal:
        assert refusal.code == "invalid_shot"
