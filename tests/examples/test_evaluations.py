"""The bundled clients, given an evaluation's key."""

from itertools import accumulate

import pytest

from tests.examples.test_agents import command_of, run
from tests.support.client import level_of, solution
from tests.support.evaluations import Taker
from tests.support.provider import MODELS, call

SOLVERS = ["python_agent.py", "node_agent.js", "visual_agent.py"]


@pytest.mark.parametrize("script", [*SOLVERS, "openai_agent.py"])
def test_a_sokoban_client_plays_every_map_and_prints_the_result(shared_server, provider, script):
    taker = Taker(shared_server.register(f"All {script[:6]}"))
    settings = {"API_KEY": taker.key, "MODEL": "good", "OPENAI_BASE_URL": provider.url}
    output = run(command_of(script), shared_server, **settings)
    assert output.count("Evaluation map") >= 24 and taker.status()["perfect"] == 24
    result = output.splitlines()[-1]
    assert "Score 100.0" in result and "Rank" not in output
    assert run(command_of(script), shared_server, **settings).strip() == result


def optimal_steps_onto_a_node(state):
    level, moves = level_of(state), solution(state)
    positions = accumulate(moves[:-1].lower(), level.step, initial=level.start)
    return next((moves[:n] for n, at in enumerate(positions) if at.player in level.goals), "")


@pytest.mark.parametrize("script", SOLVERS[:2])
def test_a_half_played_map_is_solved_even_from_on_top_of_a_node(shared_server, script):
    taker = Taker(shared_server.register(f"Half {script[:6]}"))
    while not (route := optimal_steps_onto_a_node(state := taker.state())):
        taker.move(solution(state))
    assert taker.move(route)["player"] in state["goals"]
    run(command_of(script), shared_server, API_KEY=taker.key)
    assert taker.status()["perfect"] == 24


def test_a_model_that_never_ends_a_map_gives_it_up_and_goes_on(
    shared_server, provider, monkeypatch
):
    monkeypatch.setitem(MODELS, "lost", lambda request: call("teleport", {}))
    taker = Taker(shared_server.register("Lost model"))
    for _ in range(23):
        taker.move(solution(taker.state()))
    settings = {"API_KEY": taker.key, "MODEL": "lost", "OPENAI_BASE_URL": provider.url}
    output = run(command_of("openai_agent.py"), shared_server, **settings)
    assert "Gave the map up" in output and "Score 95.8" in output


def test_the_artillery_client_plays_every_run(shared_server):
    taker = Taker(shared_server.register("All shells"), game="artillery")
    output = run(command_of("artillery_agent.py"), shared_server, API_KEY=taker.key)
    status = taker.status()
    assert output.count("Total") == status["ended"] == 5 and status["score"] > 30
    assert f"Score {status['score']:.1f}" in output
    assert "eval_key_only" in run(
        command_of("python_agent.py"), shared_server, check=False, API_KEY=taker.key
    )
