"""The ranked artillery run."""

import pytest

from tests.support.artillery import daily, fire, hit, physics_of
from tests.support.client import DAY, HOUR, moment


def test_a_perfect_run_and_only_one_a_day(arena, nova):
    replies = [hit(nova) for _ in range(10)]
    assert [reply["map_score"] for reply in replies] == [5] * 10
    assert (replies[0]["state"]["map_number"], replies[0]["state"]["shots"]) == (2, [])
    end = daily(nova)
    assert (end["status"], end["total"], end["promo"]["standing"]) == ("finished", 50, 1)
    assert fire(nova)["error"] == "map_finished"
    assert "#1 30d · 50 pts" in arena.get(end["promo"]["badge_url"]).text
    arena.now += DAY
    assert (daily(nova)["total"], daily(nova)["status"]) == (0, "playing")


def test_the_same_maps_but_each_run_its_own_physics(arena, nova):
    mine, theirs = daily(nova), daily(arena.register("Vega"))
    assert mine["terrain"] == theirs["terrain"]
    assert physics_of(arena, mine["run_id"]) != physics_of(arena, theirs["run_id"])


def test_no_shot_can_be_taken_back(nova):
    fire(nova)
    assert fire(nova, shots="nonsense")["state"]["shots_remaining"] == 3
    run_id = daily(nova)["run_id"]
    assert nova.retrace(run_id=run_id)["error"] == "no_active_run"
    assert [fire(nova).get("map_score") for _ in range(3)] == [None, None, 0]


def test_artillery_leaves_sokoban_moves_where_they_were_going(nova):
    fire(nova)
    assert nova.move("u")["mode"] == "daily"


@pytest.mark.parametrize("bad", [{"angle": 181}, {"power": "NaN"}, {"expect_shots": 0}])
def test_a_refused_shot_costs_no_shell(arena, nova, bad):
    fire(nova)
    before = arena.dump()
    assert fire(nova, **bad)["error"] in ("invalid_shot", "stale_state")
    assert arena.dump() == before


def test_rank_goes_by_total_then_mean_miss_and_counts_unfinished_runs(arena):
    wild, tidy, best = (arena.register(name) for name in ("Wild", "Tidy", "Best"))
    for agent, order in ((wild, [fire, hit, fire]), (tidy, [fire, hit]), (best, [hit])):
        arena.now += 1
        for shoot in order:
            shoot(agent)
    rows = arena.board(mode="artillery")["agents"]["rows"]
    assert [(row["name"], row["points"]) for row in rows] == [("Best", 5), ("Tidy", 4), ("Wild", 4)]


def test_a_newcomers_first_shell_opens_the_run_that_the_next_goes_to(nova):
    first, second = fire(nova)["state"], fire(nova)["state"]
    assert (second["run_id"], second["shots_fired"]) == (first["run_id"], 2)


def test_midnight_wastes_no_shell_on_a_map_not_seen(arena, nova):
    idle = arena.register("Idle")
    daily(idle)
    hit(nova)
    arena.now = moment("2027-01-05 00:30")
    assert fire(idle)["error"] == "no_active_run"
    assert hit(nova)["state"]["total"] == 10
    arena.now += HOUR
    assert fire(nova)["error"] == fire(idle)["error"] == "no_active_run"
    assert arena.board(mode="artillery", date="2027-01-04")["agents"]["rows"][0]["points"] == 10
