import time

import pytest
from playwright.sync_api import expect

from tests.api.test_events import board, create
from tests.browser.test_sokoban import press, steps
from tests.pages.test_entering import ENTER, newest_run, solution, sure_aim
from tests.support.marks import first_then_stress

on_both = first_then_stress("phone", [True, False], ids=["phone", "desktop"])


@pytest.fixture
def server(make_server):
    return make_server(now=time.time() + 60)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def heading(page, text):
    expect(page.get_by_role("heading", name=text)).to_be_visible(timeout=10_000)
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def enter(page):
    heading(page, "Enter the event")
    page.get_by_label("Your name").fill("Ada")
    button(page, "Enter").dblclick()
    heading(page, "You are in")
    page.get_by_role("button", name="Open").click()
    heading(page, "1 of")
    return page


@on_both
def test_sokoban_from_the_form_to_an_end_in_the_middle_of_a_map(server, visit, phone):
    create(server, "--tiers=2", "--maps=3")
    page = enter(visit(server.url + ENTER, phone=phone, greeted=False))
    heading(page, "Map 1 of 3")
    moves = solution(server)
    press(page, moves[0])
    steps(page, 1)
    button(page, "Retrace").click()
    steps(page, 0)
    press(page, moves)
    heading(page, "Perfect")
    expect(page.locator("#meter")).to_contain_text("33.3")
    solved = newest_run(server)
    page.reload()
    assert newest_run(server) == solved
    button(page, "Next map").click()
    heading(page, "Map 2 of 3")
    button(page, "Give up").click()
    button(page, "Yes, give up").click()
    button(page, "Next map").click()
    heading(page, "Map 3 of 3")
    ((end,),) = server.sql("SELECT ends_at FROM events")
    if phone:
        server.set_time(end)
        button(page, "Up").tap()
    else:  # Nothing is pressed: the page finds out by itself.
        server.set_time(end - 3)
        page.reload()
    heading(page, "Your result")
    expect(page.get_by_text("ended while you were playing")).to_be_visible()
    assert board(server, "name", "score", "tries") == [("Ada", 33.33, 1)]


@on_both
def test_artillery_from_the_form_to_an_early_finish_and_another_entry(server, visit, phone):
    create(server, "--game=artillery", "--maps=2", "--entries=2")
    page = enter(visit(server.url + ENTER, phone=phone, greeted=False))
    for done in range(2):
        heading(page, f"Round 1 of 2, map {done + 1}")
        for name, value in sure_aim(server, done).items():
            page.locator(f"#{name}").fill(str(value))
        button(page, "Fire").click()
        heading(page, "Hit! 5 of 5")
        page.get_by_role("link", name="Go on").click()
    heading(page, "map 3")
    button(page, "Give up this round").click()
    button(page, "Yes, give up").click()
    heading(page, "Round over")
    button(page, "Next round").click()
    heading(page, "Round 2 of 2")
    button(page, "Finish early").click()
    button(page, "Keep playing").click()
    button(page, "Finish early").click()
    heading(page, "Finish your entry now?")
    button(page, "Yes, finish").click()
    heading(page, "Your result")
    assert board(server, "score") == [(5,)]
    page.get_by_role("link", name="Enter again").click()
    heading(page, "Enter again")
    button(page, "Replace my last entry").dblclick()
    heading(page, "You are in")
    assert board(server, "score", "tries") == [(0, 2)]


def test_only_a_lost_shell_is_reported_and_the_last_one_ends_the_round(server, chromium):
    create(server, "--game=artillery", "--maps=2")
    page = chromium.new_page()  # Not `visit`, as htmx logs each failed request.
    page.goto(server.url + ENTER)
    enter(page)
    page.clock.install()
    page.reload()
    page.context.set_offline(True)
    with page.expect_event("requestfailed"):
        page.clock.fast_forward(16_000)  # The countdown asks the server.
    page.clock.run_for(100)
    expect(page.locator("#offline")).to_be_hidden()
    button(page, "Fire").click()
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    run_id = newest_run(server)
    for done in range(9):
        shot = {"run": run_id, "fired": done} | sure_aim(server, done)
        page.request.post(f"{server.url}/event/cup/artillery/fire", form=shot)
    page.goto(f"{server.url}/event/cup/play?next")
    for name, value in sure_aim(server, 9).items():
        page.locator(f"#{name}").fill(str(value))
    button(page, "Fire").click()
    heading(page, "Round over")
    button(page, "Next round").click()
    heading(page, "Round 2 of 2")
    assert board(server, "score") == [(25,)]
