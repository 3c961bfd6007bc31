import csv
import io
import json
import re
import shutil

import pytest

from tests.support.cli import colosseum
from tests.support.server import BIN, Server


def compare(folder, *names, **checks):
    return json.loads(colosseum(folder, "compare", *names, "--json", **checks).stdout)


def test_plays_of_one_map_count_as_one_map_in_the_interval(evaluate):
    once = evaluate(None, "--bot=greedy", "--tiers=2", "--maps=6")
    thrice = evaluate(None, "--bot=greedy", "--tiers=2", "--maps=6", "--epochs=3")
    assert (thrice["maps"], thrice["plays"], thrice["solved"]) == (6, 18, 3 * once["solved"])
    assert [thrice[key] for key in ("score", "ci_low")] == [once["score"], once["ci_low"]]


def test_compare_prints_the_commands_that_settle_it_and_they_pay_only_for_new_maps(
    evaluate, folder, provider
):
    evaluate("good", "--tiers=1", "--maps=1")
    evaluate("quitter", "--tiers=1", "--maps=1")
    commands = re.findall(r"^colosseum (.*)", colosseum(folder, "compare", 1, 2).stdout, re.M)
    for command in commands:
        colosseum(folder, *command.split())
    paired = compare(folder, 1, 2)
    assert (len(commands), paired["verdict"]) == (2, "a")
    assert len(provider.requests) == 2 * paired["maps"] > 2
    assert "drop" in colosseum(folder, "eval", "--resume=1", "--maps=1", status=1).stderr


def test_two_setups_of_one_model_are_told_apart(evaluate, folder, tmp_path):
    (prompt := tmp_path / "prompt.txt").write_text("Think first.\r\n", encoding="utf-16")
    small = "--tiers=1", "--maps=2"
    evaluate("good", *small)
    evaluate("good", *small, "--temperature=0", "--system-prompt", prompt)
    evaluate("good", *small, "--protocol=text", "--label", " Wordy  one ")
    found = compare(folder, 1, 2, "wordy one")
    titles = [side["title"] for side in found["evaluations"]]
    assert titles[::2] == ["good", "Wordy one"] and "temperature 0, prompt" in titles[1]
    assert found["differing_settings"]["system_prompt"] == [None, "Think first.", None]
    assert len(found["pairs"]) == 3 and all(side["input_tokens"] for side in found["evaluations"])
    for command in (["evals", "list"], ["compare", 1, 2, 3]):
        assert all(title in colosseum(folder, *command).stdout for title in titles)


def test_leaving_maps_out_gives_no_score_and_wins_no_comparison(evaluate, folder, provider):
    evaluate(None, "--bot=random", "--tiers=3", "--maps=12")
    provider.fault = lambda number, request: "500" if number > 4 else None
    partial = evaluate("good", "--tiers=3", "--maps=12", "--retries=0", status=3)
    assert (partial["solved"], partial["score"]) == (4, None)
    paired = compare(folder, 2, 1, "--fail-if-worse", status=3)
    assert (paired["difference"], paired["verdict"]) == (100, "too_close")


def test_prices_can_be_given_afterwards(evaluate, folder):
    assert evaluate("good", "--tiers=1")["cost"] is None
    colosseum(folder, "evals", "price", 1, "--input-price=2", "--output-price=10")
    table = colosseum(folder, "evals", "export", 1, "--format=CSV").stdout
    assert {row["cost"] for row in csv.DictReader(io.StringIO(table))} == {"0.0003"}


def test_the_csv_has_the_fatal_step_and_a_link_at_the_servers_own_address(evaluate, folder):
    server = Server(folder, [BIN / "colosseum", "serve", "--port", "{port}"])
    try:
        assert evaluate(None, "--bot=random", "--tiers=3")["report_url"].startswith(server.url)
        table = colosseum(folder, "evals", "export", 1, "--format=csv").stdout
        for row in csv.DictReader(io.StringIO(table)):
            run = server.get(row["replay_url"].replace("/run/", "/api/runs/")).json()
            assert row["fatal_step"] == str(run["analysis"]["fatal_step"] or "")
    finally:
        server.close()


@pytest.fixture
def exported(evaluate, folder, tmp_path):
    def export(*options, edit=lambda rows: rows):
        result = evaluate(*options)
        lines = colosseum(folder, "evals", "export", result["id"]).stdout.splitlines()
        file = tmp_path / f"{result['id']}.jsonl"
        file.write_text(
            "".join(json.dumps(row) + "\n" for row in edit(list(map(json.loads, lines))))
        )
        return result, file

    return export


@pytest.mark.parametrize(
    "options",
    [
        ("babbler", "--tiers=1", "--maps=2"),
        ("good", "--suite=two", "--epochs=2"),
        (None, "--bot=greedy"),
        (None, "--bot=bracketing", "--maps=2"),
    ],
    ids=str,
)
def test_an_evaluation_travels_as_a_file(exported, folder, new_folder, tmp_path, options):
    colosseum(folder, "levels", "import", "-", "--name=two", stdin="#####\n#@$.#\n#####\n\n" * 2)
    before, file = exported(*options, edit=lambda rows: [row | {"score": 99} for row in rows])
    elsewhere = shutil.copytree(new_folder, tmp_path / "elsewhere")
    file.write_text(file.read_text(), encoding="utf-16", newline="\r\n")  # As PowerShell saves it.
    after = json.loads(colosseum(elsewhere, "evals", "import", file, "--json").stdout)
    same = ("score", "ci_low", "endings", "turns", "settings")
    assert [after[key] for key in same] == [before[key] for key in same] and after["self_reported"]
    assert compare(folder, before["id"], file)["difference"] == 0
    colosseum(elsewhere, "verify")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda rows: [], "empty"),
        (lambda rows: [*rows, rows[0]], "repeats"),
        (lambda rows: [rows[0] | {"actions": "u," * 30 + "u"}], "cannot be played"),
        (lambda rows: [rows[0] | {"actions": "fly"}], "cannot be played"),
        (lambda rows: [rows[0] | {"map": "tier 9 map 1"}], "not in its suite"),
        (lambda rows: [rows[0] | {"settings": rows[0]["settings"] | {"seed": "x"}}], "not those"),
        (lambda rows: [rows[0], {"map": 1}], "line 2"),
    ],
)
def test_a_bad_file_is_refused_whole(exported, arena, edit, cause):
    _, file = exported(None, "--bot=optimal", "--tiers=1", "--maps=2", edit=edit)
    assert cause in colosseum(arena.folder, "evals", "import", file, status=1).stderr
    assert arena.sql("SELECT count(*) FROM evaluations") == [(1,)]


def test_a_committed_file_guards_against_getting_worse(exported, tmp_path):
    (_, strong), (_, weak) = (exported(None, f"--bot={bot}") for bot in ("optimal", "random"))
    nowhere = tmp_path / "no arena"
    colosseum(nowhere, "compare", strong, weak, "--fail-if-worse")
    assert (
        "worse" in colosseum(nowhere, "compare", weak, strong, "--fail-if-worse", status=1).stderr
    )
