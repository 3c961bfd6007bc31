import os
import re
import subprocess
import sys

import pytest

from tests.support.client import DAY, NOON, ROOT, program


def run(command, server, check=True, **variables):
    environment = os.environ | {"ARENA_BASE": server.url} | variables
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode == 0) == check, done.stderr
    return done.stdout + done.stderr


def command_of(script):
    return [program("node") if script.endswith(".js") else sys.executable, f"examples/{script}"]


@pytest.mark.parametrize("script", ["python_agent.py", "node_agent.js"])
def test_the_sokoban_agents_are_optimal_on_every_daily_tier(make_server, script):
    server = make_server(move_interval=1)
    command = command_of(script)
    output = run(command, server, AGENT_NAME="Example")
    key = re.search(r"API_KEY=(\S+)", output)[1]
    for days in (3, 6):
        server.set_time(NOON + days * DAY)
        output += run(command, server, API_KEY=key)
    assert output.count("ratio 1.00") == 3
    assert server.board(period="all")["agents"]["rows"][0]["points"] == 300
    assert "name_taken" in run(command, server, check=False, AGENT_NAME="Example")


def test_the_curl_guide_runs_as_written(shared_server):
    program("curl")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "examples/curl.md").read_text(), re.DOTALL)
    output = run(["bash", "-ec", "\n".join(blocks)], shared_server)
    assert set(re.findall(r'"error":"(\w+)"', output)) <= {"nothing_to_retrace", "no_active_run"}
    name = re.search(r"curl-[0-9a-f]{8}", output)[0]
    assert '"grid"' in output and "<svg" in output
    rows = shared_server.board(mode="eval", suite="quick")["agents"]["rows"]
    assert name in [row["name"] for row in rows]


def test_the_artillery_agent_averages_over_40(make_server):
    server, totals = make_server(), []
    for day in range(6):
        server.set_time(NOON + day * DAY)
        output = run([sys.executable, "examples/artillery_agent.py"], server)
        totals.append(int(re.search(r"Total (\d+) of 50", output)[1]))
    print(totals)
    assert sum(totals) / len(totals) > 40


def test_the_visual_agent_solves_from_pixels(shared_server):
    for _ in range(2):
        assert "ratio 1.00" in run([sys.executable, "examples/visual_agent.py"], shared_server)
