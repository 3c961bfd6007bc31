import re
import shutil
import subprocess
import sys

import pytest

from colosseum.cli import main
from colosseum.services.accounts import limits
from colosseum.wire.registry import OPERATIONS, TOOLBOXES
from tests.support.client import ROOT
from tests.support.server import Server, environment

PAGES = {file: file.read_text() for file in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
MANUAL = "\n".join(PAGES.values())


def test_every_operation_tool_command_and_limit_is_documented():
    names = [operation.path for operation in OPERATIONS]
    names += [tool for toolbox in TOOLBOXES.values() for tool in toolbox.tools]
    names += [f"colosseum {command}" for command in main.commands]
    rates = (each for each in vars(limits).values() if isinstance(each, limits.Limit))
    names += [
        f"| {what.capitalize()} | {seconds} s | {per_player or '–'} | {per_address} |"
        for what, seconds, per_address, per_player in rates
    ]
    assert [name for name in names if name not in MANUAL] == []


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    targets = re.findall(r"\]\((?!http)([^)#]+)", PAGES[file])
    assert [target for target in targets if not (file.parent / target).exists()] == []


def test_the_site_serves_the_manual_and_its_own_links_work(arena):
    pages = ["/", "/models", *(f"/docs/{file.name}" for file in ROOT.glob("docs/*.md"))]
    links = {
        link for page in pages for link in re.findall(r'href="(/[^"#]*)', arena.get(page).text)
    }
    assert len(links) > 20 and [link for link in links if not arena.get(link).is_success] == []


def test_a_third_game_can_be_added_by_following_the_steps(tmp_path):
    for folder in ("colosseum", "templates", "static", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    steps = PAGES[ROOT / "docs/architecture.md"].partition("## Adding a game")[2]
    for name, code in re.findall(r" in `([\w/.]+)`.*?```\w+\n(.*?)```", steps, re.DOTALL):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("a") as file:
            file.write("\n" + code)

    def run(*command):
        variables = environment(tmp_path / "data")
        subprocess.run([sys.executable, "-m", *command], cwd=tmp_path, env=variables, check=True)

    run("pytest", "-q", "tests/games/test_protocol.py", "-k", "guess")
    server = Server(tmp_path / "data", cwd=tmp_path)
    try:
        nova, low, high, reply = server.register("Nova"), 1, 100, {"hint": ""}
        while reply["hint"] != "right":
            number = (low + high) // 2
            reply = nova.call("/api/guess", number=number)
            low, high = (number + 1, high) if reply["hint"] == "higher" else (low, number - 1)
        assert server.board(mode="guess")["agents"]["rows"][0]["points"] == 11 - reply["guesses"]
        assert "#1" in server.get("/api/agent/Nova/badge.svg", mode="guess").text
        assert "/api/guess" in server.get("/openapi.json").json()["paths"]
        for page in (reply["replay_url"], "/agent/Nova?mode=guess", "/leaderboard?mode=guess"):
            assert "Nova" in server.get(page).text
    finally:
        server.close()
    run("colosseum", "verify")
