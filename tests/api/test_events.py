import csv
import io
import time

import pytest

from colosseum.services.admin import housekeeping
from tests.support.artillery import hit
from tests.support.cli import colosseum
from tests.support.client import HOUR, solution
from tests.support.evaluations import Taker


@pytest.fixture
def arena(make_arena):
    """On the real clock, which commands use."""
    return make_arena(now=time.time() + 60)


def create(arena, *options, name="Cup", **checks):
    usual = ["--ends=+2h"] + ([] if options else ["--tiers=1-2", "--maps=1"])
    return colosseum(arena.folder, "event", "create", name, *usual, *options, **checks)


def board(arena, *columns, **params):
    rows = arena.get("/api/events/cup", **params).json()["rows"]
    return [tuple(row[column] for column in columns) for row in rows]


def play(arena, taker, maps=2, seconds=0):
    for _ in range(maps):
        state = taker.state()
        arena.now += seconds
        end = taker.move(solution(state))
    return end


def table(output):
    return list(csv.DictReader(io.StringIO(output.lstrip("\ufeff"))))


def test_rank_goes_by_score_then_time_on_shared_maps_and_full_ties_share(arena):
    assert "/event/cup" in create(arena).stdout
    takers = {
        name: Taker(arena.register(name), event=" CUP") for name in ("Slow", "Aa", "Bb", "Half")
    }
    assert len({tuple(each.state()["grid"]) for each in takers.values()}) == 1
    for name in ("Aa", "Bb"):
        play(arena, takers[name])
    play(arena, takers["Half"], maps=1)
    play(arena, takers["Slow"], seconds=5)
    assert board(arena, "rank", "name", "score", "seconds") == [
        (1, "Aa", 100, 0), (1, "Bb", 100, 0), (3, "Slow", 100, 10), (4, "Half", 50, 0),
    ]  # fmt: skip
    assert arena.board(mode="eval")["agents"]["rows"] == []
    colosseum(arena.folder, "verify")


def test_runs_are_sealed_until_the_end_when_open_entries_count_with_what_they_have(arena, nova):
    create(arena)
    done, late = Taker(nova, event="cup"), Taker(arena.register("Late"), event="cup")
    won = play(arena, done)
    play(arena, late, maps=1)
    state, path = late.state(), f"/api/runs/{won['run_id']}"
    ((seed,),) = set(arena.sql("SELECT json_extract(plan, '$.seed') FROM evaluations"))
    arena.clock += 30 * HOUR  # A wrong clock opens nothing.
    housekeeping.tidy(arena.core)
    assert late.state()["error"] == "event_not_open"
    assert (
        arena.get(path).status_code == 403
        and "analysis" not in arena.get(path, api_key=nova.key).json()
    )
    assert seed not in arena.get(done.started["report_url"]).text
    arena.clock -= 30 * HOUR
    assert late.state()["run_id"] == state["run_id"]

    arena.now += 2 * HOUR
    assert late.move(solution(state))["error"] == "no_active_run"
    assert arena.get("/api/events/cup").json()["status"] == "ended"
    assert board(arena, "name", "score", "rank_high") == [("Nova", 100, 2), ("Late", 50, 2)]
    assert "analysis" in arena.get(path).json()
    assert arena.register("After").call("/api/evals", event="cup")["error"] == "event_not_open"
    colosseum(arena.folder, "verify")


def test_an_event_takes_nobody_before_its_start_and_has_its_maps_ready(arena, nova):
    create(arena, "--starts=+1h", "--game=artillery", "--maps=2")
    assert arena.sql("SELECT count(*) FROM puzzles WHERE key LIKE 'practice/art%'") == [(2,)]
    response = arena.post("/api/evals", api_key=nova.key, event="cup")
    assert (response.status_code, response.json()["error"]) == (403, "event_not_open")
    arena.now += HOUR
    taker = Taker(nova, event="cup")
    hit(taker)
    assert taker.finish()["score"] == 2.5


def test_the_latest_entry_counts_and_the_organiser_can_give_another(arena, nova):
    create(arena)
    first = Taker(nova, event="cup")
    again = nova.call("/api/evals", event="cup")  # As after a lost reply.
    assert (again["error"], again["eval_key"]) == ("no_attempts_left", first.key)
    play(arena, first)
    colosseum(arena.folder, "event", "grant", "cup", "nova")
    play(arena, Taker(nova, event="cup"), maps=1)
    assert board(arena, "score", "tries") == [(50, 2)]


def test_the_organiser_moves_the_end_moderates_and_deletes(arena, nova):
    create(arena)
    taker, vega = (
        Taker(nova, event="cup"),
        Taker(arena.register("Vega", harness="tools"), event="cup"),
    )
    colosseum(arena.folder, "event", "end", "cup", "--at=+5h")
    arena.now += 3 * HOUR
    won = play(arena, taker)
    colosseum(arena.folder, "void", won["run_id"])
    assert board(arena, "name", "score") == [("Nova", 50), ("Vega", 0)]
    assert board(arena, "rank", harness="tools") == [(2,)]
    colosseum(arena.folder, "verify")
    colosseum(arena.folder, "player", "ban", "Vega")
    assert board(arena, "name") == [("Nova",)] and vega.state()["error"] == "banned"
    colosseum(arena.folder, "event", "end", "cup")
    assert (
        "answers are open"
        in colosseum(arena.folder, "event", "end", "cup", "--at=+9h", status=1).stderr
    )
    colosseum(arena.folder, "event", "delete", "cup", stdin="n\n", status=1)
    assert board(arena, "name") == [("Nova",)]
    colosseum(arena.folder, "event", "delete", "cup", stdin="y\n")
    assert arena.sql("SELECT * FROM evaluations") == arena.sql("SELECT * FROM events") == []


def test_an_invite_only_event_takes_one_entrant_a_code_and_exports_labels(arena, nova):
    create(arena, "--tiers=1", "--maps=1", "--invite-only")
    roster = "Room 4;;\r\n;;\r\nNo.;Team name;Email\r\n"
    roster += "1;红队;a@example.com\r\n2;=Blue, Inc;\r\n3;Green;\r\n"
    made = colosseum(
        arena.folder, "invite", "--event=cup", "--names=-", stdin=roster.encode("utf-16")
    )
    red, blue, green = (row["code"] for row in table(made.stdout))
    assert nova.call("/api/evals", event="cup")["error"] == "invalid_invite"
    Taker(nova, event="cup", invite=f" {red.upper()}")
    Taker(arena.register("Vega", invite=blue), event="cup")
    colosseum(arena.folder, "invite", "revoke", "green")
    third = arena.register("Third")
    assert {
        third.call("/api/evals", event="cup", invite=code)["error"] for code in (red, green)
    } == {"invalid_invite"}
    rows = table(colosseum(arena.folder, "event", "export", "cup").stdout)
    assert [(row["name"], row["label"]) for row in rows] == [
        ("Nova", "红队"),
        ("Vega", "'=Blue, Inc"),
    ]
    assert "红队" not in arena.get("/api/events/cup").text
    for listing in ("invite", "player"):
        assert "红队" in colosseum(arena.folder, listing, "list").stdout


def test_a_pack_is_closed_to_practice_while_its_event_lasts(arena, nova):
    colosseum(
        arena.folder, "levels", "import", "-", "--name=Two", stdin="#####\n#@$.#\n#####\n\n" * 2
    )
    create(arena, "--suite=two")
    assert nova.state(mode="practice", pack="Two")["error"] == "sealed"
    colosseum(arena.folder, "levels", "remove", "two")
    play(arena, Taker(nova, event="cup"))
    assert board(arena, "score") == [(100,)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--starts=+3h"], "before its start"),
        (["--starts=2020-01-01 9:00", "--ends=2020/1/2 09:00"], "in the past"),
        (["--suite=nothing"], "no pack"),
        (["--ends=2099-03-08 02:30"], "does not exist"),
        (["--ends=2099-11-01 01:30"], "happens twice"),
        (["--ends=2099-02-30 10:00"], "not a time"),
        (["--ends=Friday"], "not a time"),
        (["--game=artillery", "--tiers=2"], "tiers"),
        (["--maps=1"], "already"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(make_arena, options, cause):
    arena = make_arena(now=time.time(), timezone="America/New_York")
    create(arena, "--tiers=1", "--maps=1", name="taken")
    before = arena.dump()
    assert (
        cause
        in create(arena, *options, name="Taken" if cause == "already" else "new", status=1).stderr
    )
    assert arena.dump() == before
