import time

import pytest
from playwright.sync_api import expect

from tests.browser.test_every_page import LOOKS, check, check_all
from tests.support.cli import colosseum
from tests.support.client import solution
from tests.support.evaluations import Taker

LOWEST_ROW = "Math.max(...rows.map(row => row.getBoundingClientRect().bottom))"


@pytest.mark.stress
def test_a_projector_follows_an_event_from_before_its_start_to_its_results(make_server, visit):
    server = make_server(now=time.time())
    terms = "--starts=+1h", "--ends=+3h", "--tiers=1", "--maps=2"
    colosseum(server.folder, "event", "create", "cup", *terms)
    front, page = visit(server.url), visit(server.url, viewport={"width": 1920, "height": 1080})
    page.get_by_role("link", name="cup").click()
    expect(page.locator(".clock")).to_contain_text("Starts in 0:59:")

    server.set_time(time.time() + 3600)
    takers = [Taker(server.register(f"{'深' * 21} {n}"), event="cup") for n in range(40)]
    takers[-1].move(solution(takers[-1].state()))
    rows = page.locator(".sheets tbody tr")
    expect(rows.first).to_contain_text("50.0")
    expect(page.locator(".clock")).to_contain_text("Ends in 1:59:")
    assert rows.count() == 40 and rows.evaluate_all(f"rows => {LOWEST_ROW}") <= 1080
    expect(front.locator("#events")).to_contain_text("ends in 1:59:", timeout=10_000)
    expect(front.locator("#top")).to_contain_text("Which agent is better?")
    phone = visit(server.url + "/event/cup", **LOOKS["dark phone"])
    check(phone, "live")

    server.set_time(time.time() + 3 * 3600)
    expect(page.locator(".clock")).to_have_text("Final results", timeout=10_000)
    check_all(phone, server, ["/event/cup"])
    page.locator("#grid a").first.click()
    page.get_by_role("link", name="Back to the event").click()
    expect(page.locator("#hardest")).to_contain_text("tier 1 map 1")
