import json

from tests.support.cli import colosseum
from tests.support.client import level_of, solution, there_and_back
from tests.support.evaluations import Taker


def test_a_result_shows_perfect_solves_and_how_close_the_rest_came(arena, nova):
    taker = Taker(nova)
    for _ in range(24):
        state = taker.state()
        detour = there_and_back(level_of(state)) if state["tier"] == 3 else ""
        taker.move(detour + solution(state)) if state["tier"] > 1 else taker.move(resign=True)
    status = taker.status()
    assert (status["solved"], status["perfect"], status["perfect_share"]) == (16, 8, 33.33)
    assert status["perfect_low"] < 33 < status["perfect_high"] < 67
    summary = json.loads(colosseum(arena.folder, "evals", "show", taker.id, "--json").stdout)
    within = {point["over"]: point["share"] for point in summary["within"]}
    assert (within[0], within[5], within[20], within[60]) == (33.3, 33.3, 66.7, 66.7)
    assert "33%" in arena.get(f"/eval/{taker.id}").text


def test_compare_gives_a_verdict_on_perfect_solves(evaluate, folder):
    evaluate(None, "--bot=optimal"), evaluate(None, "--bot=greedy")
    perfect = json.loads(colosseum(folder, "compare", 2, 1, "--json").stdout)["perfect"]
    assert perfect["verdict"] == "b" and perfect["ci_low"] < perfect["difference"] < 0
    assert "B has more" in colosseum(folder, "compare", 2, 1).stdout
