import html
import re

import pytest

from tests.api.test_events import arena, create, play, table  # noqa: F401 (`arena` is a fixture)
from tests.pages.test_template_values import leaks, rendered  # noqa: F401 (so is `rendered`)
from tests.support.cli import colosseum
from tests.support.client import HOUR
from tests.support.evaluations import Taker

# ruff: noqa: F811


def section(page, name):
    return re.search(rf'<section class="card" id="{name}">.*?</section>', page, re.S)[0]


def names(page):
    return re.findall(r"</td><td><bdi>(.*?)</bdi>", page.text)


def test_the_live_board_is_filtered_and_gives_nothing_away(arena, nova, rendered):
    create(arena, "--tiers=1-2", "--maps=1", "--invite-only")
    made = colosseum(arena.folder, "invite", "--event=cup", "--names=-", stdin="Reds\nBlues")
    red, blue = (row["code"] for row in table(made.stdout))
    won = play(arena, Taker(nova, event="cup", invite=red))
    Taker(arena.register("Vega", harness="tools"), event="cup", invite=blue)
    page = arena.get("/event/CUP")
    assert names(page) == ["Nova", "Vega"] and "/run/" not in page.text
    assert 'href="/event/cup/enter"' in page.text and "YOUR_CODE" in page.text
    assert names(arena.get("/event/cup", harness="tools")) == ["Vega"]
    assert "Nobody matches" in arena.get("/event/cup", kind="human").text
    assert arena.get("/event/cup", kind="cat").status_code == 400
    assert arena.get("/event/none").status_code == 404
    for path in ("/", "/llms.txt"):
        assert re.search("cup.*invite-only", arena.get(path).text)

    arena.now += 2 * HOUR
    assert f"/run/{won['run_id']}" in arena.get("/event/cup").text
    assert "/event/cup" not in arena.get("/").text
    ((seed,),) = set(arena.sql("SELECT json_extract(plan, '$.seed') FROM evaluations"))
    assert leaks(rendered, [seed, "Reds", "Blues", red, nova.key]) == set()


def test_polls_that_share_a_drawing_keep_their_own_filters(arena, nova):
    create(arena)
    Taker(nova, event="cup")
    for query, expected in (("", ["Nova"]), ("?kind=human", []), ("", ["Nova"])):
        assert names(arena.http.get(f"/event/cup{query}", headers={"HX-Request": "1"})) == expected


def test_the_end_opens_the_grid_the_replays_and_the_hardest_maps(arena, nova):
    create(arena, "--tiers=1", "--maps=3")
    play(arena, Taker(nova, event="cup"))
    vega = Taker(arena.register("Vega"), event="cup")
    play(arena, vega, maps=1)
    vega.resign()
    play(arena, Taker(arena.register("Cheat"), event="cup"), maps=3)
    colosseum(arena.folder, "player", "hide", "Cheat")
    arena.now += 2 * HOUR

    page = arena.get("/event/cup").text
    assert "Cheat" not in page and "hx-get" not in page and "/enter" not in page
    assert section(page, "final").count("Ranks 1 to 2 are too close to call") == 2
    hardest = re.findall(r"<td>(tier.*?)</td><td>(.*?)<", section(page, "hardest"))
    assert hardest == [("tier 1 map 2", "50.0"), ("tier 1 map 1", "100.0")]
    grid = section(page, "grid")
    assert re.findall(r">(\d+|–)<", grid) == ["100", "100", "–", "100", "0", "–"]
    for path in re.findall(r'href="(/run/\d+)"', grid):
        assert 'href="/event/cup"' in arena.get(path).text
        assert "analysis" in arena.get(path.replace("/run/", "/api/runs/")).json()


@pytest.mark.parametrize("choice", ["--suite=microcosm", "--game=artillery"])
def test_an_entrys_pages_lead_to_its_event_whatever_its_maps(arena, nova, choice):
    level = "#####\n#@$.#\n#####"
    colosseum(arena.folder, "levels", "import", "-", "--name=microcosm", stdin=level)
    create(arena, choice, "--maps=1")
    taker = Taker(nova, event="cup")
    taker.finish()
    assert "microcosm" not in arena.get("/event/cup").text
    report = arena.get(taker.started["report_url"]).text.partition("<main")[2]
    assert 'href="/event/cup"' in report and "mode=eval" not in report
    assert arena.get("/agent/Nova").is_success
    arena.now += 2 * HOUR
    assert "Final results" in arena.get("/event/cup").text


def test_the_evaluate_form_does_not_take_an_open_entry_for_its_own(arena, nova):
    create(arena, "--maps=1")
    entry = Taker(nova, event="cup")
    arena.get("/evaluate")
    started = arena.http.post("/evaluate", data={"api_key": nova.key})
    assert started.is_success and entry.key not in started.text


def rpc(arena, path, method, **params):
    return arena.post(path, jsonrpc="2.0", id=1, method=method, params=params).json()["result"]


def invitations(arena):
    """Each text that tells a person or a model how to join."""
    pages = "/", "/play", "/arena/daily", "/me", "/evaluate", "/docs/events.md"
    for path in (*pages, "/event/cup", "/llms.txt"):
        yield path, html.unescape(arena.get(path).text).partition("<article")[0]
    document = arena.get("/openapi.json").json()
    yield "openapi", document["info"]["description"]
    yield "register", document["paths"]["/api/register"]["post"]["summary"]
    client = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    for path in ("/mcp", "/api/arena/mcp"):
        yield path, rpc(arena, path, "initialize", protocolVersion="", **client)["instructions"]
        for tool in rpc(arena, path, "tools/list")["tools"]:
            if tool["name"] in ("register_agent", "start_evaluation"):
                yield tool["name"], tool["description"]


@pytest.mark.parametrize("policy", ["open", "invite", "closed"])
def test_the_arena_says_who_may_join_wherever_it_says_how(make_arena, policy):
    arena = make_arena(registration=policy)
    create(arena, "--tiers=1", "--maps=1", "--ends=2099-01-01 10:00")
    words = {"invite": "arena is invite-only", "closed": "takes no new"}
    for place, text in invitations(arena):
        said = {each for each in words if words[each] in text}
        assert said == {policy} - {"open"}, place
    front = arena.get("/").text
    assert ("No sign-up" in front) == (policy == "open")
    assert ("invite code YOUR_CODE" in front) == (policy == "invite")
    assert ("Register" in front + arena.get("/event/cup").text) == (policy != "closed")


def test_an_invited_person_is_led_back_to_the_game_and_not_asked_again(make_arena):
    arena = make_arena(registration="invite")
    code = colosseum(arena.folder, "invite").stdout.split()[-1]
    assert 'href="/me?back=/play"' in arena.get("/play").text
    page = arena.http.post("/me", data={"name": "Ada", "invite": code, "back": "/play"})
    assert page.url.path == "/play" and "invite" not in page.text
