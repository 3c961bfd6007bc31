"""The shared site knows no game, and serves one that adds no pages of its own."""

import re

import pytest

from colosseum.games.registry import BOARDS, DEFAULT_MODE, GAMES
from colosseum.web.registry import GAME_PAGES
from tests.support.artillery import fire, hit
from tests.support.cli import colosseum
from tests.support.client import DAY, MONDAY, ROOT


def test_shared_code_and_templates_name_no_game_board_or_path():
    # "daily" is plain English too, so it counts only in quotes.
    words = {*GAMES, *(f"[\"']{name}[\"']" for name in BOARDS), f"mode={DEFAULT_MODE.name}"}
    paths = {f"[\"']{path}\\b" for pages in GAME_PAGES.values() for path in pages.sitemap_paths}
    pattern = re.compile("|".join(words | paths), re.IGNORECASE)
    files = [*(ROOT / "colosseum/web").rglob("*.py"), *(ROOT / "templates").rglob("*.*")]
    naming = {f.name for f in files if f.parent.name not in GAMES and pattern.search(f.read_text())}
    assert naming == {"registry.py"}


@pytest.fixture
def arena(make_arena, monkeypatch):
    """An arena whose games list no pages."""
    for game in list(GAME_PAGES):
        monkeypatch.delitem(GAME_PAGES, game)
    return make_arena()


def test_a_game_with_no_pages_gets_a_replay_profile_board_and_report(arena, nova):
    steps = nova.solve()["steps"]
    fire(nova)
    hit(nova)
    assert f"Steps: {steps}" in arena.get("/").text
    arena.now += DAY
    for run_id, board, figure in ((1, "daily", f"Steps: {steps}"), (2, "artillery", "Points: 4")):
        replay = arena.get(f"/run/{run_id}").text
        assert """data-captions='["Start", """ in replay
        assert arena.get(re.search(r'href="(/run/\d+/replay.gif)', replay)[1]).is_success
        label, value = figure.split(": ")
        for path in ("/agent/Nova", "/leaderboard"):
            page = arena.get(path, mode=board, date=MONDAY).text
            assert f"<th>{label}</th>" in page and f">{value}<" in page and f"/run/{run_id}" in page
        assert figure in arena.get(f"/report/{MONDAY}").text
    for path in ("/reports", "/reports.atom", "/sitemap.xml"):
        assert f"/report/{MONDAY}" in arena.get(path).text
    assert all(arena.get(path).is_success for path in ("/llms.txt", "/robots.txt", "/me"))


def test_a_game_with_no_pages_gets_an_evaluation_report(arena):
    colosseum(arena.folder, "eval", "--bot", "bracketing")
    colosseum(arena.folder, "evals", "publish", "bracketing")
    (file,) = arena.folder.rglob("*.html")
    for report in (arena.get("/eval/1").text, file.read_text()):
        assert "Score on each map" in report and report.count('class="bar series1"') == 5
    assert file.read_text().count("data-captions='") == 5
