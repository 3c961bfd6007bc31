from itertools import pairwise

import pytest

from colosseum.games.sokoban.generate import generate
from colosseum.services.admin import housekeeping
from colosseum.services.runs import allowance
from tests.support.client import DAY, dead_end, level_of, solution, there_and_back


def ladder(agent, seed, **arguments):
    return agent.state(**{"mode": "practice", "tier": 2, "seed": seed} | arguments)


def test_a_tier_and_seed_name_a_map_and_one_open_run_for_each_view(nova):
    state = ladder(nova, 7)
    assert level_of(state) == generate(2, "7")[0]
    assert ladder(nova, "7", tier="2", mode="Practice")["run_id"] == state["run_id"]
    image = ladder(nova, 7, view="image")
    assert image["run_id"] != state["run_id"] and "grid" not in image


def test_several_at_once_unthrottled_and_unranked(make_arena):
    arena = make_arena(move_interval=60)
    nova = arena.register("Nova")
    states = [ladder(nova, seed) for seed in range(5)]
    for state in states:
        replies = [nova.move(move, run_id=state["run_id"]) for move in solution(state)]
        assert replies[-1]["status"] == "solved"
    assert arena.board()["agents"]["played"] == 0
    assert nova.state()["remaining_attempts_today"] == 2


def test_without_a_seed_the_open_run_stays(nova):
    first = ladder(nova, None)
    assert nova.state(mode="practice")["run_id"] == ladder(nova, None)["run_id"] == first["run_id"]
    nova.move(resign=True)
    assert ladder(nova, None)["seed"] != first["seed"]


def test_a_day_can_be_practised_once_it_has_closed(arena, nova):
    monday = nova.state()
    for date in ("2027-01-04", "2027-01-05"):
        assert nova.state(mode="practice", date=date)["error"] == "day_not_closed"
    arena.now += 3 * DAY
    assert nova.state(mode="practice", date="2027-01-04")["grid"] == monday["grid"]
    assert nova.solve(mode="practice", date="2027-01-05")["date"] == "2027-01-05"
    assert arena.board(date="2027-01-05")["agents"]["played"] == 0


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"tier": 9}, "invalid_tier"),
        ({"seed": "x" * 65}, "invalid_seed"),
        ({"view": "audio"}, "invalid_view"),
        ({"mode": "chess"}, "invalid_mode"),
        ({"date": "2020-01-01"}, "invalid_map"),
        ({"seed": None, "pack": "nothing"}, "unknown_pack"),
    ],
)
def test_bad_choices(nova, arguments, code):
    assert nova.state(**{"mode": "practice", "seed": "a"} | arguments)["error"] == code


def test_a_practice_runs_analysis_is_there_at_once(arena, nova):
    state = ladder(nova, "analysis", tier=3)
    path = f"/api/runs/{state['run_id']}"
    assert arena.get(path, api_key=nova.key).json()["error"] == "run_not_finished"
    end = nova.move(dead_end(level_of(state)), note="Surely \x1b[2Jthis way")
    run = arena.get(path, api_key=nova.key).json()
    assert run["map"]["grid"] == state["grid"] and len(run["actions"]) == end["steps"]
    assert run["notes"] == [{"action": 0, "text": "Surely [2Jthis way"}]
    assert (run["analysis"]["fatal_step"], run["analysis"]["distances"][-1]) == (end["steps"], None)
    assert arena.get(path).json()["error"] == "sealed"


def test_pruning_bounds_practice_and_spares_ranked_runs(arena, nova, monkeypatch):
    limits = {"RUNS_A_PLAYER": 4, "RUNS_IN_ALL": 3, "UNPLAYED_MAPS": 1, "PROOF_BYTES": 0}
    for name, value in limits.items():
        monkeypatch.setattr(allowance, name, value)

    def counts():
        return dict(arena.sql("SELECT mode, count(*) FROM runs GROUP BY mode"))

    nova.solve()
    for seed in range(8):
        arena.now += 1
        last = ladder(nova, seed)
    assert counts() == {"daily": 1, "practice": 4}
    housekeeping.tidy(arena.core)
    assert counts() == {"daily": 1, "practice": 3}
    assert arena.sql("SELECT count(*) FROM puzzles WHERE key LIKE 'practice%'") == [(4,)]
    assert nova.move(solution(last))["status"] == "solved"  # Its proof is made again.
    arena.now += 31 * DAY
    housekeeping.tidy(arena.core)
    assert counts() == {"daily": 1}


def test_maps_are_made_in_another_process(shared_server):
    agent = shared_server.register("Climber")
    assert agent.solve(mode="practice", tier=6, seed="high")["effective_steps_ratio"] == 1.0


def talk(agent, seed, notes):
    """Walk to and fro on a long map, with the longest note at each step."""
    state = agent.state(mode="practice", tier=5, seed=seed)
    pair = there_and_back(level_of(state))
    for step in range(notes):
        assert agent.move(pair[step % 2], note="𝐱" * 2000)["ok"]
    return state["run_id"]


def test_a_players_practice_is_bounded_and_the_oldest_goes(arena, nova):
    neighbour = talk(arena.register("Vega"), "a", 2)
    first, *_, last = (talk(nova, seed, 70) for seed in "abcde")
    ((stored,),) = arena.sql("SELECT sum(length(CAST(text AS BLOB))) FROM notes")
    assert allowance.BYTES_A_PLAYER / 2 < stored <= allowance.BYTES_A_PLAYER
    kept = {run_id for (run_id,) in arena.sql("SELECT id FROM runs")}
    assert first not in kept and {neighbour, last} <= kept


def test_one_run_cannot_hold_notes_without_end(nova, monkeypatch):
    monkeypatch.setattr(allowance, "NOTE_BYTES_A_RUN", 20_000)
    talk(nova, "a", 2)
    move = there_and_back(level_of(nova.state(mode="practice")))[0]
    assert nova.move(move, note="𝐱" * 2000)["error"] == "run_too_long"
    assert nova.move(move)["steps"] == 3


def test_the_arenas_practice_is_bounded_and_the_file_shrinks(arena, nova, monkeypatch):
    *_, last = (talk(nova, seed, 70) for seed in "abc")
    arena.sql("PRAGMA wal_checkpoint")
    size = (arena.folder / "colosseum.db").stat().st_size
    monkeypatch.setattr(allowance, "BYTES_IN_ALL", 600_000)
    housekeeping.tidy(arena.core)
    assert arena.sql("SELECT id FROM runs WHERE mode = 'practice'") == [(last,)]
    assert (arena.folder / "colosseum.db").stat().st_size < size - 1_000_000


def test_pruning_lets_other_writers_in_between_batches(arena, nova, monkeypatch):
    for seed in range(25):
        ladder(nova, seed)
    left = []

    def count_proofs():
        assert not arena.core.database.is_writing
        left.append(arena.sql("SELECT count(*) FROM proofs")[0][0])

    count_proofs()
    monkeypatch.setattr(allowance, "PROOF_BYTES", 0)
    monkeypatch.setattr(arena.core.database, "give_way", count_proofs)
    allowance.prune(arena.core)
    assert left[0] >= 25 and left[-1] == 0
    assert max(before - after for before, after in pairwise(left)) <= 10
