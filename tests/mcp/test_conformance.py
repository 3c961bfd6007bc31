"""Every scenario of the official suite that applies to a server with tools only."""

import json
import shutil
import subprocess

import pytest

from tests.support.client import ROOT
from tests.support.server import BIN, Server

pytestmark = pytest.mark.conformance
BOTH = [
    "tools-list",
    "tools-call-simple-text",
    "tools-call-image",
    "tools-call-error",
    "resources-list",
    "prompts-list",
    "dns-rebinding-protection",
]
SCENARIOS = {
    "handshake": ["server-initialize", "ping", *BOTH],
    "stateless": ["server-stateless", "caching", "http-header-validation", *BOTH],
}
# These call fixture tools that need sampling, elicitation or logging, which no tool here does.
NOT_APPLICABLE = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
}


@pytest.fixture(scope="module")
def fixture_server(tmp_path_factory):
    command = [
        BIN / "gunicorn",
        "tests.mcp.fixture_app:create()",
        "-b127.0.0.1:{port}",
        "--threads=8",
    ]
    server = Server(tmp_path_factory.mktemp("conformance"), command)
    yield server
    server.close()


@pytest.mark.parametrize(
    ("era", "scenario"), [(era, name) for era, names in SCENARIOS.items() for name in names]
)
def test_scenario(fixture_server, era, scenario, tmp_path):
    node = shutil.which("node", path=ROOT / ".tools/node/bin") or "node"
    suite = ROOT / ".tools/conformance/node_modules" / era / "dist/index.js"
    command = [node, suite, "server", "--url", f"{fixture_server.url}/mcp", "--scenario", scenario]
    version = ["--spec-version", "2026-07-28"] if era == "stateless" else []
    subprocess.run([*command, *version, "-o", tmp_path], capture_output=True, timeout=120)
    (results,) = tmp_path.rglob("checks.json")
    checks = [c for c in json.loads(results.read_text()) if c["id"] not in NOT_APPLICABLE]
    failed = {
        c["id"]: c.get("errorMessage") for c in checks if c["status"] in ("FAILURE", "WARNING")
    }
    assert failed == {}
    assert any(check["status"] == "SUCCESS" for check in checks)
