import csv
import io
import json
import re

import pytest

from tests.support.cli import colosseum


def compare(folder, a, b):
    return json.loads(colosseum(folder, "compare", a, b, "--json").stdout)


def test_baselines_need_no_model_and_compare_in_pairs(evaluate, folder):
    scores = [evaluate(None, "--bot", bot)["score"] for bot in ("optimal", "greedy", "random")]
    assert 100 == scores[0] > scores[1] > scores[2]
    paired = compare(folder, "greedy", 1)
    assert paired["verdict"] == "b" and paired["difference"] == pytest.approx(
        scores[1] - 100, abs=0.02
    )
    assert paired["ci_low"] < paired["difference"] < paired["ci_high"] < 0
    assert paired["widest"][0] == {"map": "tier 3 map 1", "a": 0, "b": 100}
    assert "Too close to call" in colosseum(folder, "compare", 1, 1).stdout


def test_another_seed_is_another_suite(evaluate, folder):
    evaluate(None, "--bot=optimal", "--tiers=1")
    evaluate(None, "--bot=optimal", "--tiers=1", "--seed=fresh")
    assert "different suites" in colosseum(folder, "compare", 1, 2, status=1).stderr
    exports = [colosseum(folder, "evals", "export", n).stdout.splitlines() for n in (1, 2)]
    actions = [[json.loads(line)["actions"] for line in lines] for lines in exports]
    assert actions[0] != actions[1]


def test_a_comparison_names_missing_maps_and_differing_settings(evaluate, folder, provider):
    evaluate("good", "--tiers=1", "--temperature=0")
    provider.fault = lambda number, request: "500" if number == 16 else None
    evaluate("quitter", "--tiers=1", "--retries=0", "--concurrency=1", status=3)
    paired = compare(folder, "good", "quitter")
    assert (paired["maps"], paired["missing"]) == (7, {"a": [], "b": ["tier 1 map 8"]})
    assert paired["differing_settings"] == {"temperature": [0, None]}
    assert "--resume 2" in colosseum(folder, "evals", "publish", 2, status=1).stderr


def test_fail_under_sets_the_exit_status(evaluate):
    evaluate(None, "--bot=optimal", "--tiers=1", "--fail-under=100")
    evaluate(None, "--bot=fixed", "--fail-under=20", status=1)


def test_a_pack_is_a_suite(evaluate, folder):
    colosseum(folder, "levels", "import", "-", "--name=Two", stdin="#####\n#@$.#\n#####\n\n" * 2)
    result = evaluate("good", "--suite", "two")
    assert (result["maps"], result["score"]) == (2, 100)


def test_a_report_is_unlisted_until_published_beside_the_baselines(arena, evaluate):
    link = evaluate("good", "--tiers=2")["report_url"].removeprefix("http://127.0.0.1:8000")
    replays = re.findall(r'href="(/run/.*?)"', arena.get(link).text)
    assert len(replays) == 8 and "Steps to the goal" in arena.get(replays[0]).text
    assert [arena.get(path).status_code for path in ("/eval/1", "/run/1")] == [404, 403]
    assert "good" not in arena.get("/models").text

    colosseum(arena.folder, "evals", "publish", "good")
    listed = re.findall(r'"><bdi>(\w+)', arena.get("/models").text)
    assert listed == ["good", "optimal", "greedy", "random"]
    assert arena.get("/eval/1").is_success and arena.get("/run/1").is_success
    rows = list(csv.DictReader(io.StringIO(arena.get("/eval/1/results.csv").text)))
    assert [row["steps"] for row in rows] == [row["optimal"] for row in rows]
    assert arena.get("/api/stats").json()["agents"] == 0

    colosseum(arena.folder, "evals", "unpublish", 1)
    runs = arena.sql("SELECT id FROM runs")
    assert {arena.get(f"/run/{run_id}").status_code for (run_id,) in runs} == {403}
    assert {arena.get(f"/eval/{n}").status_code for n in range(1, 5)} == {404}
    assert "<bdi>" not in arena.get("/models").text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "one of --model"),
        (["--bot=wizard"], "optimal, greedy, random"),
        (["--bot=optimal", "--tiers=0-9"], "from 1 to 8"),
        (["--bot=optimal", "--suite=nothing"], "no pack"),
        (["--model=m"], "OPENAI_API_KEY"),
        (["--model=m", "--base-url=http://me:secret@localhost/v1"], "OPENAI_API_KEY and not here"),
        (["--resume=9"], "no evaluation"),
    ],
)
def test_bad_options_name_their_cause(folder, options, cause):
    status = 2 if cause in ("one of --model", "from 1 to 8", "OPENAI_API_KEY and not here") else 1
    assert cause in colosseum(folder, "eval", *options, status=status).stderr


@pytest.mark.parametrize("option", ["--fail-under", "--input-price", "--temperature", "--timeout"])
def test_nan_is_no_number(folder, option):
    assert "give a number" in colosseum(folder, "eval", "--model=m", option, "nan", status=2).stderr


def test_a_bot_is_not_given_a_models_settings(folder):
    refused = colosseum(folder, "eval", "--bot=optimal", "--temperature=1", status=2)
    assert "--temperature does not go with --bot" in refused.stderr
