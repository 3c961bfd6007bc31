"""Boards, their links and their empty states, and the badge maker."""

import html
import re

import pytest

from tests.support.client import DAY
from tests.support.person import Person


def follow(arena, page, label):
    return arena.http.get(html.unescape(re.search(rf'href="([^"]*)"[^>]*>{label}<', page.text)[1]))


def board_tab(arena, page, label):
    tabs = page.text.partition('aria-label="Board"')[2]
    return arena.http.get(html.unescape(re.search(rf'href="([^"]*)"[^>]*>{label}<', tabs)[1]))


@pytest.fixture
def ada(arena):
    person = Person(arena, "Ada")
    person.fire()
    person.hit()


def test_a_filter_follows_only_to_boards_that_show_it(arena, ada):
    solvers = arena.get("/leaderboard", harness="solver", search="a")
    shot = board_tab(arena, solvers, "Daily Shot")
    assert "<bdi>Ada" in shot.text and "harness" not in shot.url.params
    for label in ("Artillery", "Evaluations"):
        kept = board_tab(arena, solvers, label).url.params
        assert (kept["harness"], kept["search"]) == ("solver", "a")


@pytest.mark.parametrize("path", ["/leaderboard", "/leaderboard.csv"])
def test_a_board_opens_on_a_side_that_it_has(arena, ada, path):
    page = arena.get(path, mode="shot", harness="solver").text
    assert "Ada" in page and ">Agents<" not in page


def test_an_empty_board_invites_only_what_can_be_done(make_arena):
    arena = make_arena()
    day = arena.board()["date"]
    assert "Take first place" in arena.get("/leaderboard", who="people").text
    arena.now += DAY
    over = arena.get("/leaderboard", who="people", date=day)
    assert "That day is over" in over.text and "Take first place" not in over.text
    assert "Take first place" in follow(arena, over, "See today's.").text
    unmatched = arena.get("/leaderboard", search="x")
    assert "Send one in" in follow(arena, unmatched, "Show everyone.").text
    closed = make_arena(registration="closed", now=arena.now)
    assert "Send one in" not in closed.get("/leaderboard").text


@pytest.mark.parametrize("path", ["/leaderboard", "/reports", "/agent/Nova"])
def test_a_page_past_the_end_leads_to_one_that_exists(arena, nova, path):
    nova.solve()
    arena.now += 2 * DAY
    reply = arena.get(path, page=9, period="all")
    assert "page" not in reply.url.params and "<tbody>" in reply.text


@pytest.mark.parametrize(
    ("choice", "query"),
    [
        ({}, ""),
        ({"mode": "artillery"}, "?mode=artillery"),
        ({"mode": "eval", "game": "artillery"}, "?mode=artillery"),
    ],
)
def test_a_badge_links_to_its_own_tab(arena, choice, query):
    assert (
        f"](http://localhost/agent/Nova{query})"
        in arena.get("/badge.html", name="Nova", **choice).text
    )


@pytest.mark.parametrize(
    ("field", "value"), [("mode", "visual"), ("period", "month"), ("game", "artillery")]
)
def test_a_refusal_lists_the_values_once(arena, field, value):
    assert arena.get("/api/daily/board", **{field: "x"}).json()["message"].count(value) == 1


def test_the_menu_of_a_play_page_leads_to_the_peoples_board(arena):
    assert '<a href="/leaderboard?who=people">Leaderboard' in arena.get("/play").text
    assert '<a href="/leaderboard">Leaderboard' in arena.get("/docs").text
