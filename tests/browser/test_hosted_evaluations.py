import pytest
from playwright.sync_api import expect

from tests.browser.test_every_page import LOOKS, check, check_all


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.stress
def test_from_the_front_page_to_a_live_report_the_board_and_a_badge(server, visit, look):
    page = visit(server.url, **LOOKS[look])
    page.get_by_role("link", name="Evaluate your agent").click()
    form = page.locator("#newcomer")
    form.get_by_label("Name").fill("Nova")
    form.get_by_label("A label").fill("long" * 25)
    form.get_by_role("button").dblclick()
    line = page.locator("#for-program pre").first
    pasted, agent_key = line.inner_text(), page.locator("#agent-key pre").inner_text()
    check(page, "the lines")

    page.reload()
    page.go_back()
    form.get_by_label("Name").fill("Nova")
    check(page, "the form again")
    form.get_by_role("button").click()
    expect(line).to_have_text(pasted)
    expect(page.locator("#agent-key pre")).to_have_text(agent_key)
    assert server.sql("SELECT finished_at FROM entries") == [(None,)] and "col_" not in page.url

    page.get_by_role("link", name="Open the report").click()
    expect(page.locator(".notice")).to_contain_text("0 of 24")
    settings = dict(word.split("=") for word in pasted.split())
    server.post("/api/state", api_key=settings["API_KEY"])
    server.post("/api/move", api_key=settings["API_KEY"], resign=True)
    expect(page.locator(".notice")).to_contain_text("1 of 24")
    check(page, "under way")
    server.post("/api/evals/1/finish", api_key=agent_key)
    expect(page.locator(".figures")).to_contain_text("95% interval")
    polls = []
    page.on("request", lambda request: polls.append(request.url))
    page.wait_for_timeout(2500)
    assert polls == []

    page.get_by_role("link", name="See the board").click()
    page.get_by_role("link", name="Nova").click()
    page.get_by_role("link", name="Get the badge for").click()
    expect(page.get_by_label("Period")).to_be_hidden()
    page.get_by_label("Suite").select_option("standard")
    expect(page.locator("#preview pre").first).to_contain_text("suite=standard")
    check_all(page, server, ["/", "/eval/1", "/leaderboard?mode=eval", "/agent/Nova"])
