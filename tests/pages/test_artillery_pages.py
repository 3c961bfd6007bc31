"""A person's artillery: totals, repeats, midnight and the numbers on other pages."""

import html
import math
import re
from itertools import combinations

import pytest

from colosseum.games.artillery import benchmark
from colosseum.games.artillery.physics import BASE
from colosseum.games.artillery.rules import Aim, fire
from colosseum.web.artillery import views
from tests.support.artillery import hit
from tests.support.cli import colosseum
from tests.support.client import DAY, NOON
from tests.support.person import Person, sure_aim

MIDNIGHT = NOON + DAY / 2
MONDAY = "2027-01-04"


def hidden(page):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page.text))


def onward(page):
    return html.unescape(re.search(r'id="next".*? href="(.*?)"', page.text)[1])


def shoot(person, page, angle, power):
    return person.http.post("/arena/daily", data=hidden(page) | {"angle": angle, "power": power})


@pytest.fixture
def ada(arena):
    """She has scored 4 on Monday's Daily Shot."""
    person = Person(arena, "Ada")
    person.fire()
    person.hit()
    return person


def test_ten_maps_add_up_to_one_link_that_is_filed_once(arena):
    path = "/arena/play"
    for attempt in benchmark.baselines()["bracketing"]:
        page = arena.http.get(path)
        for shot in attempt.shots:
            page = arena.http.get("/arena/play", params=hidden(page) | shot.aim._asdict())
        assert f"{attempt.map} <b>{attempt.score}/5</b>" in page.text
        path = onward(page)
    address = page.headers["HX-Replace-Url"]
    assert "<h2>26 of 50</h2>" in arena.http.get(address).text
    assert "<h1>26 of 50</h1>" in arena.http.get(path).text
    for links in (path, address):
        sent = arena.http.post("/contact", data={"model": "M", "version": "1", "links": links})
        assert "Received: 26 of 50" in sent.text and sent.request.method == "GET"
    assert len(arena.sql("SELECT id FROM submissions")) == 1


def test_the_same_aim_twice_spends_one_shell(arena):
    person = Person(arena)
    person.fire(80, 10)
    assert "no shell was spent" in person.fire("80.0", 10).text
    assert [steps for (steps,) in arena.sql("SELECT steps FROM runs")] == [1]
    free = arena.get("/arena/play", map="a01", shots="80:10", angle=80, power=10)
    assert "no shell was spent" in free.text and hidden(free)["shots"] == "80:10"


def test_the_daily_shots_card_stays_on_map_2(arena):
    person = Person(arena)
    person.fire()
    person.hit()
    page = person.fire().text
    for part in ("Daily Shot: 4 of 5", "#1", "⬛🎯 4/5", 'name="name"', "mode=shot&amp;who=people"):
        assert part in page


def test_after_midnight_the_new_daily_shot_can_be_started(arena, ada):
    arena.now = MIDNIGHT + 600
    page = ada.http.get("/arena/daily")
    assert "Tuesday" in page.text and "Hit!" not in page.text and "esterday" not in page.text
    assert "Shell 1" in shoot(ada, page, 90, 0).text
    assert "4/5 · streak 2" in ada.hit().text
    assert arena.board(mode="shot", date=MONDAY)["humans"]["rows"][0]["points"] == 4
    colosseum(arena.folder, "verify")


def test_a_run_finished_after_midnight_keeps_its_own_day(arena, ada):
    page = ada.hit()
    arena.now = MIDNIGHT + 600
    assert "finish yesterday's run" in ada.http.get("/arena/daily").text
    for _ in range(8):
        page = shoot(ada, ada.http.get(onward(page)), *sure_aim(arena))
    for shown in (page, ada.http.get(page.headers["HX-Replace-Url"])):
        assert "49 of 50" in shown.text and "Monday" in shown.text and "#1" in shown.text
        assert f"mode=artillery&amp;who=people&amp;date={MONDAY}" in shown.text


def test_an_agents_run_links_to_its_own_days_board(arena, nova):
    assert hit(nova)["state"]["promo"]["board_url"].endswith("?mode=artillery")
    arena.now = MIDNIGHT + 600
    assert hit(nova)["state"]["promo"]["board_url"].endswith(f"?mode=artillery&date={MONDAY}")


def test_an_expired_run_says_so(arena, ada):
    page = ada.fire()
    arena.now = MIDNIGHT + 3900
    late = shoot(ada, page, 80, 20).text
    assert "Closed at 4 of 50" in late and "not fired" in late
    assert "closed unfinished, with 4 points" in ada.http.get("/arena/daily").text


def test_a_shell_aimed_at_yesterdays_map_is_not_fired_at_todays(arena):
    person = Person(arena, "Ada")
    page = person.http.get("/arena/daily")
    arena.now = MIDNIGHT + 5
    assert "A new day has begun" in shoot(person, page, 80, 20).text
    assert not arena.sql("SELECT id FROM runs")


def test_a_daily_shot_is_not_a_run_of_the_full_game(arena, ada):
    replay = ada.http.get("/run/1").text
    assert "Daily Shot: 4 of 5," in replay and "of 50" not in replay
    arena.now += DAY
    ada.fire(), ada.hit(), ada.hit()
    for mode, expected in (("artillery", [9]), ("shot", [4, 4])):
        profile = arena.get("/agent/Ada", mode=mode).text
        assert [int(n) for n in re.findall(r"<td>(\d+)</td>", profile)] == expected
        assert arena.board(mode=mode, period="all")["humans"]["rows"][0]["points"] == sum(expected)


def test_a_banned_player_is_promised_no_board(arena, ada):
    colosseum(arena.folder, "player", "ban", "Ada")
    page = ada.http.get("/arena/daily").text.partition("<main")[2]
    assert "is on no board" in page and "enters you" not in page and "who=people" not in page


@pytest.mark.parametrize("aim", [Aim(90, 0), Aim(50, 60), Aim(60, 100), Aim(170, 100)])
def test_markers_do_not_cover_each_other(aim):
    for field in map(benchmark.field_of, benchmark.MAPS):
        markers = [arc.marker for arc in views.arcs(field, BASE, [fire(field, BASE, aim)] * 5)]
        assert min(math.dist(*pair) for pair in combinations(markers, 2)) >= views.MARKER
