import re
import shutil
import subprocess
import sys

import pytest

from colosseum.cli import main
from colosseum.games.registry import GAMES
from colosseum.services.accounts import limits
from colosseum.wire.registry import OPERATIONS, TOOLBOXES
from tests.support.client import ROOT
from tests.support.server import environment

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


def test_a_third_game_needs_only_its_own_files_and_registry_lines(tmp_path):
    for folder in ("colosseum", "templates", "static", "tests", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copytree(ROOT / "examples/guess", tmp_path, dirs_exist_ok=True)
    steps = PAGES[ROOT / "docs/architecture.md"].partition("## Adding a game")[2]
    edits = re.findall(r"^\| `(\S+)` \| `(.*?)` \| `(.*?)` \|", steps, re.MULTILINE)
    assert len(edits) == 2
    for name, new_import, entry in edits:
        text = (tmp_path / name).read_text().replace("\nfrom ", f"\n{new_import}\nfrom ", 1)
        (tmp_path / name).write_text(re.sub(r"(INSTALLED = .*)\]", rf"\1, {entry}]", text))
    tests = ["tests/test_every_game.py", "tests/games/test_protocol.py"]
    command = [sys.executable, "-m", "pytest", "-q", "-k", "guess", *tests]
    variables = environment(tmp_path / "data") | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_only_the_registries_import_a_game():
    games = "|".join(GAMES)
    importing = [
        str(file.relative_to(ROOT / "colosseum"))
        for file in ROOT.glob("colosseum/**/*.py")
        if not re.search(games, str(file.relative_to(ROOT)))
        and re.search(
            rf"from colosseum\S*(\.({games})\b| import (\([^)]*|.*)\b({games})\b)", file.read_text()
        )
    ]
    registries = [
        "cli/__init__.py",
        "envs/__init__.py",
        "games/registry.py",
        "web/registry.py",
        "wire/registry.py",
    ]
    assert sorted(importing) == registries
