"""Levels that are too large to search, through every door."""

import csv
import json
import time

import pytest

from colosseum.services.play import actions
from colosseum.services.runs import allowance
from tests.support import mcp
from tests.support.cli import colosseum
from tests.support.client import DAY
from tests.support.evaluations import Taker
from tests.support.levels import DEAD_END, HALL, MIXED, ROUTE, import_pack

NULLS = ("min_solution_steps", "step_budget", "effective_steps_ratio", "score")
ONLY_UNPROVEN = MIXED.partition("\n\n")[2]


@pytest.fixture
def arena(make_arena):
    """On the real clock, which commands use."""
    return make_arena(now=time.time() + 60)


def level(agent, number=2):
    return agent.state(mode="practice", pack="halls", level=number)


def test_it_has_no_optimum_and_no_budget_and_is_lost_at_a_dead_end(arena, nova):
    assert "2 unproven" in import_pack(arena).stdout
    assert nova.state()["proven"] is level(nova, 1)["proven"] is True
    state = level(nova)
    assert state["proven"] is False and [state[name] for name in NULLS] == [None] * 4
    for _ in range(12):
        assert nova.move("rl" * 500)["status"] == "playing"
    end = nova.move(DEAD_END)
    assert (end["status"], end["reason"], end["steps"]) == ("deadlock", "dead_end", 12_004)
    colosseum(arena.folder, "verify")


def test_a_level_that_starts_dead_is_skipped(arena):
    dead = HALL.replace("#@  ", "#@ $").replace("#          #", "#        . #")
    assert "no sequence of moves wins" in import_pack(arena, f"{HALL}\n{dead}").stderr


def test_a_full_run_can_still_be_given_up(arena, nova, monkeypatch):
    monkeypatch.setattr(actions, "MAX_ACTIONS_LENGTH", 7)
    import_pack(arena)
    level(nova)
    assert nova.move("rlrl")["ok"] and nova.move("r")["error"] == "run_too_long"
    assert nova.move(resign=True)["reason"] == "resigned"


def test_the_best_known_solve_starts_from_the_file_and_outlives_runs(arena, nova):
    import_pack(arena)
    assert level(nova, 3)["best_known_steps"] is None
    for detours, best in [(3, 117), (0, 113), (1, 113)]:
        level(nova)
        end = nova.move("rl" * detours + ROUTE)
        assert (end["status"], end["best_known_steps"], end["score"]) == ("solved", best, None)
    arena.now += 40 * DAY
    allowance.prune(arena.core)
    assert arena.sql("SELECT id FROM runs WHERE mode = 'practice'") == []
    assert "best known 113" in arena.get("/practice", pack="halls").text
    colosseum(arena.folder, "verify")
    arena.sql("UPDATE best_solves SET steps = 50")
    assert "best known solve" in colosseum(arena.folder, "verify", status=1).output


def test_no_door_shows_an_optimum(arena, nova):
    import_pack(arena)
    choice = {"mode": "practice", "pack": "halls", "level": 2, "api_key": nova.key}
    texts = [mcp.text_of(mcp.call(arena, "get_state", **choice))]
    texts.append(mcp.text_of(mcp.call(arena, "move_action", api_key=nova.key, moves=ROUTE)))
    assert "best known solve 117" in texts[0] and "SOLVED in 113 steps" in texts[1]
    run, token = texts[1].partition("/run/")[2].split()[0].split("?token=")
    details = arena.get(f"/api/runs/{run}", token=token).json()
    assert details["proven"] is False and "analysis" not in details
    pages = [arena.get(f"/run/{run}", token=token), arena.get("/practice", pack="halls", level=2)]
    for text in [*texts, *(page.text.partition("<main")[2] for page in pages)]:
        assert "unproven" in text and "optim" not in text.lower() and "None" not in text
    for picture in (f"/run/{run}/replay.gif", f"/run/{run}/preview.png"):
        assert arena.get(picture, token=token).headers["content-type"].startswith("image/")


def evaluate(arena, bot):
    command = "eval", "--suite=halls", "--bot", bot
    return json.loads(colosseum(arena.folder, *command, "--json").stdout)


@pytest.mark.parametrize(
    ("text", "score"), [(MIXED, 100), (ONLY_UNPROVEN, None)], ids=["mixed", "only"]
)
def test_evaluations_count_them_apart(arena, tmp_path, text, score):
    import_pack(arena, text)
    best, _ = evaluate(arena, "optimal"), evaluate(arena, "random")
    assert (best["score"], best["maps"], best["solved"]) == (score, *[int(bool(score))] * 2)
    assert best["unproven"] == {"maps": 2, "plays": 2, "ended": 2, "solved": 1}
    paired = json.loads(colosseum(arena.folder, "compare", 1, 2, "--json").stdout)
    assert (paired["unproven"]["difference"], paired["maps"]) == (50, best["maps"])
    assert "2 unproven levels, +50" in colosseum(arena.folder, "compare", 1, 2).stdout

    colosseum(arena.folder, "evals", "export", 1, "-o", file := tmp_path / "run.jsonl")
    rows = [json.loads(line) for line in file.read_text().splitlines()][-2:]
    assert [(r["score"], r["optimal"], r["solved"]) for r in rows] == [
        (None, None, True), (None, None, False),
    ]  # fmt: skip
    assert "solved 1 of 2" in colosseum(arena.folder, "evals", "import", file).stdout
    for number in (1, 2):
        colosseum(arena.folder, "evals", "publish", number)
    for path in ("/models", "/eval/1", "/compare?eval=1&eval=2"):
        page = arena.get(path)
        assert page.status_code == 200 and "unproven" in page.text and "None" not in page.text
    colosseum(arena.folder, "evals", "list")
    colosseum(arena.folder, "verify")


def test_an_export_cannot_take_a_level_out_of_the_score_by_calling_it_unproven(arena, tmp_path):
    import_pack(arena)
    evaluate(arena, "optimal")
    colosseum(arena.folder, "evals", "export", 1, "-o", file := tmp_path / "run.jsonl")
    file.write_text(file.read_text().replace('"solution": "R"', '"solution": "", "proven": false'))
    assert "not those" in colosseum(arena.folder, "evals", "import", file, status=1).stderr


def test_a_model_is_given_turns_without_a_budget(arena, provider):
    import_pack(arena, HALL)
    model = "--model", "starer", "--base-url", provider.url
    result = json.loads(colosseum(arena.folder, "eval", "--suite=halls", *model, "--json").stdout)
    assert (result["unproven"]["ended"], result["endings"]) == (1, {"looping": 1})


@pytest.mark.parametrize(
    ("text", "score"), [(MIXED, 100), (ONLY_UNPROVEN, None)], ids=["mixed", "only"]
)
def test_in_an_event_they_break_a_tie_in_score(arena, text, score):
    import_pack(arena, text)
    colosseum(arena.folder, "event", "create", "cup", "--ends=+2h", "--suite=halls")
    for name, solves in (("One", 1), ("Two", 2)):
        taker = Taker(arena.register(name), event="cup")
        if score:
            taker.state(), taker.move("r")
        for _ in range(solves):
            assert "best_known_steps" not in taker.state()
            taker.move(ROUTE)
        taker.finish()
        assert f"Solved {solves} of 2 unproven" in taker.state()["message"]
    for _ in ("open", "ended"):
        rows = arena.get("/api/events/cup").json()["rows"]
        assert [(r["rank"], r["name"], r["score"], r["unproven_solved"]) for r in rows] == [
            (1, "Two", score, 2), (2, "One", score, 1),
        ]  # fmt: skip
        page = arena.get("/event/cup").text
        assert "Unproven solved" in page and "None" not in page
        arena.now += DAY / 8
    assert ">not solved</a>" not in page and ">solved</a>" in page
    assert "Unproven levels solved" in arena.get(f"/eval/{rows[0]['eval_id']}").text
    table = colosseum(arena.folder, "event", "export", "cup").stdout.splitlines()
    assert list(csv.reader(table))[-1][-2:] == ["solved", "not solved"]
    colosseum(arena.folder, "verify")


def test_a_person_plays_one_in_an_event(arena):
    import_pack(arena, HALL)
    colosseum(arena.folder, "event", "create", "cup", "--ends=+2h", "--suite=halls")
    browser = arena.browser()
    browser.get("/event/cup/enter")
    browser.post("/event/cup/enter", data={"name": "Ann", "attempt": 1})
    browser.post("/event/cup/play", data={"do": "open", "attempt": 1, "number": 1})
    assert "too large to search" in browser.get("/event/cup/play").text
    ((run,),) = arena.sql("SELECT max(id) FROM runs")
    end = browser.post("/event/cup/sokoban/act", data={"run": run, "moves": ROUTE}).text
    assert "113 steps" in end and "solved or not" in end and "Total" not in end
    result = browser.get("/event/cup/play").text
    assert "Unproven solved" in result and "<td>solved</td>" in result
