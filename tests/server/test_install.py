"""The product as someone gets it: a wheel, a git URL, or another server's entry point."""

import stat
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.client import ROOT
from tests.support.marks import first_then_stress
from tests.support.server import BIN, Server, wait_for

PIP = [sys.executable, "-m", "pip", "-q"]


def install(source, into):
    """Into a new environment, which borrows only the dependencies from this one."""
    venv.create(into)
    subprocess.run(
        [*PIP, "--python", into / "bin/python", "install", "--no-deps", source], check=True
    )
    (packages,) = into.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return into / "bin/colosseum"


def wheel(scratch):
    subprocess.run([*PIP, "wheel", "--no-deps", "-w", scratch, ROOT], check=True)
    return next(scratch.glob("*.whl"))


def git_url(scratch):
    return f"git+{ROOT.as_uri()}"


@first_then_stress("source", [wheel, git_url])
def test_an_installed_copy_does_the_whole_job(source, tmp_path):
    command = install(source(tmp_path), tmp_path / "venv")
    server = Server(Path("instance"), [command, "serve", "--port", "{port}"], cwd=tmp_path)
    try:
        server.folder = tmp_path / "instance"
        assert server.register("Nova").solve()["promo"]["standing"] == 1
        assert "Nova" in server.get("/leaderboard").text
        for path in ("/llms.txt", "/static/vendor/htmx.min.js"):
            assert server.get(path).status_code == 200
        assert stat.S_IMODE((server.folder / "secret").stat().st_mode) == 0o600
        wait_for(lambda: f"{server.url}/mcp" in server.log)
        assert str(server.folder) in server.log
    finally:
        server.close()


@pytest.mark.parametrize(
    "command",
    [
        [BIN / "gunicorn", "wsgi:app", "-w2", "-b127.0.0.1:{port}", "--access-logfile=-"],
        [BIN / "flask", "run", "--port={port}"],
    ],
    ids=["gunicorn", "flask"],
)
def test_other_servers_work_and_log_no_key(make_server, command):
    server = make_server(command=command)
    agent = server.register("Nova")
    assert agent.solve()["status"] == "solved"
    server.get("/api/state", api_key=agent.key)
    wait_for(lambda: "/api/state?api_key=" in server.log)
    assert agent.key not in server.log
