import json

import pytest
from playwright.sync_api import expect

from tests.browser.test_every_page import LOOKS, check, check_all
from tests.support.cli import colosseum


@pytest.mark.parametrize(
    ("bot", "look"), [("greedy", "light desktop"), ("bracketing", "dark phone")]
)
def test_reports_online_and_as_one_file(server, visit, bot, look):
    result = json.loads(colosseum(server.folder, "eval", "--bot", bot, "--json").stdout)
    page = visit(f"{server.url}/models", **LOOKS[look])
    check(page, "no models")
    colosseum(server.folder, "evals", "publish", bot)
    check_all(page, server, ["/models", "/eval/1"])

    page, fetched = page.context.new_page(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"file://{result['report_file']}")
    page.locator("summary").first.click()
    page.get_by_role("button", name="Forward one step").click()
    expect(page.locator(".caption").first).to_contain_text("1:")
    check(page, "the file")
    assert len(fetched) == 1
