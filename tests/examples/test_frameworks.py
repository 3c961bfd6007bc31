"""Each framework's agent, in an environment of its own, against a real arena."""

import socketserver
import subprocess
import threading

import pytest

from tests.examples.test_agents import run
from tests.support.client import ROOT
from tests.support.provider import MODELS
from tests.support.reader import reader

pytestmark = pytest.mark.examples
SCRIPTS = sorted((ROOT / "examples/frameworks").glob("*.py"))


@pytest.fixture(params=SCRIPTS, ids=lambda script: script.stem)
def command(request):
    subprocess.run(["uv", "sync", "--quiet", "--script", request.param], check=True)
    return ["uv", "run", "--quiet", "--offline", str(request.param)]


@pytest.fixture
def no_telemetry():
    """Settings that send all but loopback's traffic to a proxy, which must hear nothing."""
    heard = []

    class Recorder(socketserver.StreamRequestHandler):
        def handle(self):
            heard.append(self.rfile.readline())

    with socketserver.TCPServer(("127.0.0.1", 0), Recorder) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{proxy.server_address[1]}"
        yield {"http_proxy": url, "https_proxy": url, "no_proxy": "127.0.0.1"}
        proxy.shutdown()
    assert heard == []


@pytest.fixture
def settings(provider, no_telemetry, monkeypatch):
    monkeypatch.setitem(MODELS, "reader", reader)
    model = {"MODEL": "reader", "OPENAI_BASE_URL": provider.url, "OPENAI_API_KEY": "none"}
    return model | no_telemetry


def test_it_registers_and_takes_the_quick_evaluation(command, server, settings):
    output = run(command, server, ARENA_MCP_URL=f"{server.url}/mcp", **settings)
    assert "Score 100.0" in output
    (row,) = server.board(mode="eval", suite="quick")["agents"]["rows"]
    assert (row["name"], row["score"], row["perfect"]) == ("Reader", 100, 24)


def test_it_plays_with_the_key_in_the_address(command, server, settings):
    url = f"{server.url}/mcp?api_key={server.register('Nova').key}"
    output = run(command, server, ARENA_MCP_URL=url, ARENA_PROMPT="Solve the map.", **settings)
    assert "SOLVED" in output and server.names() == ["Nova"]
