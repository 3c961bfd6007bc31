"""Evaluations taken over the wire, with the server as referee."""

import pytest

from colosseum.services.admin import housekeeping
from colosseum.services.evaluations import referee, starting
from tests.support.artillery import daily, fire, hit
from tests.support.cli import colosseum
from tests.support.client import DAY, HOUR, solution
from tests.support.evaluations import Taker
from tests.support.mcp import call, text_of


def rows(arena, **params):
    return arena.board(mode="eval", **params)["agents"]["rows"]


def test_a_daily_client_plays_a_whole_evaluation_and_gets_a_rank_and_a_badge(make_arena):
    arena = make_arena(move_interval=60)
    taker = Taker(arena.register("Nova"), label="v1")
    for number in range(1, 25):
        state = taker.state()
        assert state["evaluation"] == {"id": taker.id, "map_number": number, "maps": 24}
        moves = solution(state)
        assert (
            taker.move(moves[0])["mode"] == "eval" and taker.move(moves[1:])["status"] == "solved"
        )
    (row,) = rows(arena)
    assert (row["name"], row["label"], row["score"], row["perfect"], row["tries"]) == (
        "Nova",
        "v1",
        100,
        24,
        1,
    )
    over = arena.get("/api/state", api_key=taker.key)
    assert (over.status_code, over.json()["evaluation"]["ci_low"]) == (402, row["ci_low"])
    assert "100 ± 18" in arena.get("/api/agent/Nova/badge.svg", mode="eval", suite="quick").text
    assert arena.names() == []
    colosseum(arena.folder, "verify")
    arena.sql("UPDATE entries SET ci_low = 99")
    assert "evaluation 1" in colosseum(arena.folder, "verify", status=1).stdout


def test_maps_can_be_played_side_by_side_but_only_once(nova):
    taker = Taker(nova)
    third, fifth = taker.state(map_number=3), taker.state(map_number="5")
    assert taker.move(resign=True, run_id=third["run_id"])["status"] == "failed"
    assert taker.move(solution(fifth))["status"] == "solved"
    assert taker.state(map_number=3)["status"] == "failed"
    assert taker.move("u", run_id=third["run_id"])["error"] == "no_active_run"
    assert taker.state(map_number=25)["error"] == "invalid_map_number"
    assert taker.state()["evaluation"]["map_number"] == 1
    status = taker.status()
    assert (status["status"], status["ended"], status["solved"], status["score"]) == (
        "playing",
        2,
        1,
        None,
    )


def test_each_evaluation_has_its_own_maps_and_shows_no_seed_or_analysis_early(arena, nova):
    first = Taker(nova)
    state = first.state(map_number=3)
    lost = first.move(resign=True)
    ((seed,),) = arena.sql("SELECT json_extract(plan, '$.seed') FROM evaluations")
    report = first.started["report_url"]
    paths = (report, report.replace("?", "/results.csv?"), lost["replay_url"])
    run = arena.get(f"/api/runs/{lost['run_id']}", api_key=first.key).json()
    seen = [
        str(state),
        str(lost),
        str(run),
        *(arena.get(path).raise_for_status().text for path in paths),
    ]
    assert (
        not any(seed in text or "ptimal solution" in text for text in seen)
        and "analysis" not in run
    )
    assert arena.get(f"/run/{lost['run_id']}").status_code == 403
    assert arena.get(f"/eval/{first.id}").status_code == 404

    assert Taker(nova).state(map_number=3)["grid"] != state["grid"]
    assert "analysis" in arena.get(f"/api/runs/{lost['run_id']}").json()


def test_the_latest_counts_and_what_is_left_scores_nothing(arena, nova):
    good = Taker(nova)
    for _ in range(6):
        good.move(solution(good.state()))
    good.state()
    assert good.finish()["score"] == good.finish()["score"] == rows(arena)[0]["score"] == 25
    assert good.move("u")["error"] == "no_active_run"
    Taker(nova).state()
    assert rows(arena)[0]["score"] == 25
    Taker(nova)  # Abandoning a bad start finishes it.
    assert [(row["score"], row["tries"]) for row in rows(arena)] == [(0, 2)]
    colosseum(arena.folder, "verify")


def test_a_day_without_a_move_gives_up_the_rest(arena, nova):
    taker = Taker(nova)
    arena.now += 23 * HOUR
    taker.move(solution(taker.state()))
    state = taker.state()
    arena.clock += 400 * DAY  # A wrong clock ends nothing.
    housekeeping.tidy(arena.core)
    arena.clock -= 400 * DAY
    arena.now += 23 * HOUR
    assert taker.status()["status"] == "playing"
    arena.now += HOUR
    assert taker.move(solution(state))["error"] == "no_active_run"
    assert (taker.status()["status"], rows(arena)[0]["solved"]) == ("finished", 1)


def test_the_key_can_do_nothing_else(arena, nova):
    taker = Taker(nova)
    tries = [taker.state(mode="practice", tier=1), taker.state(mode="visual"), daily(taker)]
    tries += [
        taker.call(path) for path in ("/api/key/rotate", "/api/evals", "/api/runs/1/withdraw")
    ]
    assert {reply["error"] for reply in tries} == {"eval_key_only"}
    assert taker.state(run_id=1)["error"] == "unknown_run"
    stranger = arena.register("Vega")
    assert arena.get(f"/api/evals/{taker.id}", api_key=stranger.key).status_code == 404
    assert stranger.call(f"/api/evals/{taker.id}/finish")["error"] == "unknown_evaluation"
    assert arena.get(f"/api/evals/{taker.id}").status_code == 401
    token = taker.started["report_url"].partition("token=")[2]
    assert arena.get(f"/api/evals/{taker.id}", token=token).json()["status"] == "playing"


def test_artillery_is_played_run_by_run(arena, nova):
    taker = Taker(nova, game="Artillery")
    assert taker.started["maps"] == 5 and "/api/arena/mcp" in taker.started["mcp_url"]
    for _ in range(10):
        last = hit(taker)
    assert (last["state"]["total"], fire(taker)["error"]) == (50, "map_finished")
    assert (daily(taker)["mode"], daily(taker)["evaluation"]["map_number"]) == ("eval", 2)
    hit(taker)
    assert taker.finish()["score"] == rows(arena, game="artillery")[0]["score"] == 11
    assert rows(arena) == []


def test_ranks_too_close_to_call_are_shown_and_moderation_applies(arena):
    for name, solved in (("Best", 24), ("Near", 23), ("Far", 1)):
        taker = Taker(arena.register(name))
        for _ in range(solved):
            taker.move(solution(taker.state()))
        taker.finish()
    ranks = [(row["rank"], row["rank_low"], row["rank_high"]) for row in rows(arena)]
    assert ranks == [(1, 1, 2), (2, 1, 2), (3, 3, 3)]
    colosseum(arena.folder, "player", "hide", "Best")
    colosseum(arena.folder, "player", "delete", "Near", "--yes")
    colosseum(arena.folder, "player", "ban", "Far")
    assert rows(arena) == [] and taker.state()["error"] == "banned"
    assert {arena.get(f"/eval/{n}").status_code for n in (1, 2, 3)} == {404}
    colosseum(arena.folder, "verify")


def test_storage_is_bounded(arena, nova, monkeypatch):
    monkeypatch.setattr(starting, "KEPT_A_PLAYER", 2)
    monkeypatch.setattr(referee, "NOTE_BYTES_A_RUN", 3000)
    for _ in range(7):
        taker = Taker(nova)
    assert arena.sql("SELECT id FROM evaluations") == [(4,), (5,), (6,), (7,)]
    for move in solution(taker.state()):
        assert taker.move(move, note="x" * 2000)["ok"]
    assert arena.sql("SELECT count(*) FROM notes") == [(2,)]


@pytest.mark.parametrize("bad", [{"suite": "nothing"}, {"game": "chess"}])
def test_a_bad_choice_starts_nothing(arena, nova, bad):
    assert nova.call("/api/evals", **bad)["error"] == f"invalid_{next(iter(bad))}"
    assert arena.sql("SELECT * FROM evaluations") == []


@pytest.mark.parametrize("path", ["/mcp", "/api/arena/mcp"])
def test_over_mcp_the_text_says_what_to_do_next(arena, nova, path):
    started = call(arena, "start_evaluation", path, api_key=nova.key)
    assert started["structuredContent"]["eval_key"] in text_of(started)
