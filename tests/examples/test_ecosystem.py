import json
import sys

import pytest

from tests.examples.test_agents import run
from tests.support.server import BIN


def test_the_openai_agent_solves_the_daily_puzzle(shared_server, provider):
    settings = {"MODEL": "stepwise", "OPENAI_BASE_URL": provider.url, "AGENT_NAME": "Tool caller"}
    assert "SOLVED" in run([sys.executable, "examples/openai_agent.py"], shared_server, **settings)
    (row,) = shared_server.board(search="Tool caller")["agents"]["rows"]
    assert (row["model"], row["harness"]) == ("stepwise", "model")


@pytest.mark.parametrize(("tiers", "maps"), [([], 3), (["-T", "tiers=1"], 1)])
@pytest.mark.stress
def test_inspect_runs_a_suite(shared_server, provider, tmp_path, tiers, maps):
    command = [BIN / "inspect", "eval", "examples/inspect_task.py", "--model=openai-api/fake/good"]
    options = ["-T", "per_tier=1", "--log-format=json", "--log-dir", tmp_path, "--display=none"]
    run(
        [*command, *options, *tiers], shared_server, FAKE_BASE_URL=provider.url, FAKE_API_KEY="none"
    )
    (log,) = tmp_path.glob("*.json")
    results = json.loads(log.read_text())["results"]
    assert results["completed_samples"] == maps
    assert results["scores"][0]["metrics"]["mean"]["value"] == 100
