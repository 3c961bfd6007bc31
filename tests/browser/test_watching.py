"""Watching an agent in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.artillery import daily, fire, hit
from tests.support.evaluations import Taker

RECORD = """() => {
  window.captions = new Set();
  new MutationObserver(() => captions.add(document.querySelector(".caption").textContent))
    .observe(document.querySelector(".watch"), { childList: true, subtree: true });
}"""
HIDE = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def solution_of(server, state):
    return server.layout(state["run_id"])["solution"]


def test_a_batch_is_played_step_by_step_beside_its_note(shared_server, visit):
    agent = shared_server.register("Watched")
    state = agent.state()
    moving = visit(state["watch_url"], phone=True)
    still = visit(state["watch_url"], reduced_motion="reduce")
    for page in (moving, still):
        page.evaluate(RECORD)
    agent.move(solution_of(shared_server, state)[:4], note="<i>Left</i> block first")
    for page in (moving, still):
        expect(page.locator(".caption")).to_have_text("4 steps")
        expect(page.locator(".said")).to_have_text("<i>Left</i> block first")
    assert {"1 step", "2 steps", "3 steps"} <= set(moving.evaluate("[...captions]"))
    assert still.evaluate("[...captions]") == ["4 steps"]
    assert moving.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.stress
def test_a_watcher_outlasts_a_restart_and_a_hidden_tab_and_gets_the_replay(make_server, visit):
    server = make_server()
    agent = server.register("Nova")
    state = agent.state()
    page, solution = visit(state["watch_url"], offline_ok=True), solution_of(server, state)
    server.close()
    expect(page.locator(".notice[data-offline]")).to_be_visible()
    agent.client = make_server(port=server.port)
    expect(page.locator(".notice[data-offline]")).to_be_hidden()

    page.evaluate(HIDE, True)
    page.wait_for_timeout(300)
    agent.move(solution)
    page.wait_for_timeout(1500)
    expect(page.locator(".caption")).to_have_text("0 steps")
    page.evaluate(HIDE, False)
    expect(page.locator(".lead")).to_contain_text("Solved in", timeout=15_000)
    expect(page.locator(".controls input")).to_have_value(str(len(solution)))
    expect(visit(state["watch_url"]).locator("[data-toggle]")).to_have_text("Pause")


@pytest.mark.stress
def test_an_evaluation_is_followed_from_map_to_map_and_to_its_report(shared_server, visit):
    taker = Taker(shared_server.register("Followed"), game="artillery", suite="standard")
    page = visit(taker.started["watch_url"])
    expect(page.locator("h1")).to_have_text("Waiting for the next map")
    daily(taker)
    fire(taker, note="A sighter")
    expect(page.locator(".said")).to_have_text("A sighter")
    for _ in range(10):
        hit(taker)
    second = daily(taker)["run_id"]
    expect(page.locator(f"[data-news^='/run/{second}/']")).to_be_visible(timeout=20_000)
    taker.finish()
    page.wait_for_url(f"**/eval/{taker.id}")
