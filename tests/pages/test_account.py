"""Forms that make an account or act once, sent twice; and what a player is told of themselves."""

import re

import pytest

from tests.support.cli import colosseum
from tests.support.person import Person


def save_unheard(arena, browser, name):
    """Press Save. The arena acts, and its last reply never reaches the browser."""
    repeat = browser.post("/me", data={"name": name}, follow_redirects=False)
    assert repeat.status_code == 307 and arena.sql("SELECT * FROM players") == []
    twin = arena.browser()
    twin.cookies.update(browser.cookies)
    assert twin.post(repeat.headers["Location"], data={"name": name}).is_success


@pytest.mark.parametrize(("second", "status"), [("Ada", 200), ("Bea", 400)])
def test_a_name_whose_reply_was_lost_still_belongs_to_its_browser(arena, second, status):
    browser = arena.browser()
    save_unheard(arena, browser, "Ada")
    assert browser.post("/me", data={"name": second}).status_code == status
    assert "<bdi>Ada</bdi>" in browser.get("/me").text
    assert arena.sql("SELECT name FROM players") == [("Ada",)]
    assert list(browser.cookies) == ["colosseum"]


def test_another_browser_cannot_take_a_name_by_repeating_it(arena):
    save_unheard(arena, arena.browser(), "Ada")
    other = arena.browser()
    assert "is taken" in other.post("/me", data={"name": "Ada"}).text
    assert "colosseum" not in other.cookies


def test_a_browser_that_keeps_no_cookie_takes_no_name(arena):
    browser = arena.browser()
    repeat = browser.post("/me", data={"name": "Ada"}, follow_redirects=False)
    browser.cookies.clear()
    assert (
        "refused the cookie" in browser.post(repeat.headers["Location"], data={"name": "Ada"}).text
    )
    assert arena.sql("SELECT * FROM players") == []


def test_the_name_form_under_a_result_may_be_sent_twice(arena):
    person = Person(arena)
    person.solve()
    for _ in range(2):
        reply = person.http.post("/me", data={"name": "Ada", "back": "/play"})
        assert reply.is_success and reply.url.path == "/play"


def test_recovering_and_finishing_may_be_sent_twice(arena):
    code = re.search(r"<pre>([\w-]+)</pre>", Person(arena, "Ada").http.get("/me").text)[1]
    browser = arena.browser()
    browser.get("/evaluate")
    posts = {"/me": {"code": code}, "/evaluate": {"name": "Nova"}, "/evaluate/1/finish": {}}
    for path, form in posts.items():
        first, second = (browser.post(path, data=form) for _ in range(2))
        assert first.is_success and second.is_success and first.url.path == second.url.path
        assert second.request.method == "GET"  # So a reload sends nothing.
    assert len(arena.sql("SELECT * FROM entries")) == 1


@pytest.mark.parametrize(("command", "told"), [("hide", "are hidden"), ("ban", "are banned")])
def test_a_player_who_is_off_the_boards_is_told_so(arena, command, told):
    ada = Person(arena, "Ada")
    ada.solve()
    assert "You are on the boards" in ada.http.get("/me").text
    assert "<dt>Rank" in ada.http.get("/play").text
    colosseum(arena.folder, "player", command, "Ada")
    account = ada.http.get("/me").text
    assert told in account and "are on the boards" not in account and "/agent/Ada" not in account
    assert "<dt>Rank" not in ada.http.get("/play").text


@pytest.mark.parametrize(
    ("method", "path", "form", "told"),
    [
        ("POST", "/play/again", {}, "This browser has no player"),
        ("GET", "/play/again", None, "Go back"),
        ("POST", "/evaluate", {"name": " "}, "A name has 2 to 24"),
        ("POST", "/evaluate", {"name": "Nova"}, "play with your API key"),
        ("POST", "/evaluate", {"api_key": "col_wrong"}, "That API key is not known"),
        ("GET", "/run/1", None, "replay link"),
        ("GET", "/leaderboard?period=week", None, "“period” cannot be"),
    ],
)
def test_a_page_refuses_in_a_persons_words(arena, nova, method, path, form, told):
    nova.solve()
    arena.get("/evaluate")
    reply = arena.http.request(method, path, data=form)
    text = re.sub(r"<.*?>", "", reply.text)
    assert reply.is_client_error and told in text and not re.search(r"`|_key|_url|POST", text)
