"""Every page, empty and full: accessible, self-contained and no wider than a phone."""

import gzip
import re
import time

import pytest

from tests.support.cli import colosseum
from tests.support.client import ROOT, need, solution
from tests.support.marks import first_then_stress
from tests.support.server import Server

PAGES = [
    "/",
    "/play",
    "/practice",
    "/arena",
    "/arena/daily",
    "/arena/play?map=a05&shots=50:50",
    "/arena/replay?map=a01&shots=50:50,50:75",
    "/contact",
    "/leaderboard",
    "/leaderboard?mode=eval",
    "/evaluate",
    "/reports",
    "/badge.html",
    "/docs",
    "/events",
    "/me",
]
LOOKS = {
    "light desktop": {"color_scheme": "light"},
    "dark phone": {"color_scheme": "dark", "phone": True},
    "light phone": {"color_scheme": "light", "phone": True},
}
in_each_look = first_then_stress("look", reversed(LOOKS))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    colosseum(folder, "demo", folder, "--days", 3)
    colosseum(folder, "demo", folder, status=1)
    colosseum(folder, "levels", "import", "-", "--name=tiny", stdin="#####\n#@$.#\n#####")
    server = Server(folder, now=time.time())
    yield server
    server.close()


def check(page, name):
    axe = ROOT / ".tools/axe/node_modules/axe-core/axe.min.js"
    need(axe.exists(), "axe-core")
    page.evaluate(axe.read_text() + "; undefined")
    faults = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    grave = [
        (f["id"], f["nodes"][0]["html"]) for f in faults if f["impact"] in ("serious", "critical")
    ]
    assert grave == [], name
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], (
        name
    )


def check_all(page, server, paths):
    elsewhere = []
    page.on("request", lambda r: r.url.startswith(server.url) or elsewhere.append(r.url))
    for path in paths:
        assert page.goto(server.url + path.removeprefix(server.url)).ok, path
        check(page, path)
    assert elsewhere == []


def test_an_empty_arena(server, visit):
    page = visit(server.url + "/play", greeted=False, reduced_motion="reduce")
    check(page, "how to play")
    check_all(page, server, ["/", "/leaderboard", "/reports", "/practice"])


@in_each_look
def test_an_arena_with_days_of_play(demo, visit, look):
    day = demo.sql("SELECT min(day) FROM runs")[0][0]
    query = "SELECT min(id) FROM runs WHERE day = ? GROUP BY mode, status = 'deadlock'"
    replays = [f"/run/{run_id}" for (run_id,) in demo.sql(query, day)]
    name = "深度" * 11 + str(list(LOOKS).index(look))
    sealed = demo.register(name, model="x" * 100).solve(mode="visual")["replay_url"]
    more = [
        "/leaderboard?mode=visual",
        "/agent/demo-bot-2",
        f"/report/{day}",
        "/practice?pack=tiny",
    ]
    page = visit(demo.url, reduced_motion="reduce", **LOOKS[look])
    check_all(page, demo, [*PAGES, *more, *replays, sealed, "/play"])

    for move in solution(demo.get("/api/human/state").json()).lower():
        page.keyboard.press(dict(zip("udlr", "wsad", strict=True))[move])
    page.wait_for_selector(".result")
    check(page, "a solved run")


@pytest.mark.parametrize("path", ["/play", "/arena/daily"])
def test_a_play_page_is_under_100_kb_compressed(arena, path):
    page = arena.get(path)
    assets = [arena.get(url) for url in set(re.findall(r'"(/static/.*?)"', page.text))]
    assert len(assets) >= 5 and all(asset.is_success for asset in assets)
    assert sum(len(gzip.compress(each.content)) for each in (page, *assets)) < 100_000
