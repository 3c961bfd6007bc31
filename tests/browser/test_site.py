"""What every page shares: the menu, countdowns, failed requests, and forms on a slow link."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.support.client import DAY, NOON
from tests.support.marks import first_then_stress

PHONES = [(360, 640), (390, 720), (844, 390)]
MIDNIGHT = NOON + DAY / 2


def in_view(locator):
    for each in locator.all():
        expect(each).to_be_in_viewport(ratio=0.99)
    return locator.count()


@first_then_stress("gap", [350, 100, 600])
def test_a_double_tap_on_save_over_a_slow_link_keeps_the_name(shared_server, visit, gap):
    page = visit(shared_server.url + "/me", phone=True)
    page.fill("[name=name]", f"Tapper {gap}")
    link = {"offline": False, "latency": 240, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", link)
    twice = "(save, gap) => { save.click(); setTimeout(() => save.click(), gap); }"
    page.get_by_role("button", name="Save").evaluate(twice, gap)
    expect(page.locator("h1")).to_have_text(f"Tapper {gap}")
    expect(page.get_by_text("You are on the boards")).to_be_visible()
    assert page.locator("main [role=alert]").count() == 0


def test_the_front_page_turns_the_day_by_itself(server, visit):
    server.set_time(MIDNIGHT - 60)
    page = visit(server.url)
    expect(page.locator(".hero")).to_contain_text("Monday")
    server.set_time(MIDNIGHT + 1)
    expect(page.locator(".hero")).to_contain_text("Tuesday", timeout=15_000)
    expect(page.locator(".hero time")).to_contain_text("23:59:")


@pytest.mark.parametrize("path", ["/play", "/arena/daily"])
def test_a_play_screen_says_that_the_day_has_turned(shared_server, visit, path):
    page = visit(shared_server.url + "/docs")
    page.clock.install()
    page.goto(shared_server.url + path)
    expect(page.locator("time")).to_be_visible()
    page.clock.fast_forward("12:30:00")
    expect(page.locator("#news")).to_contain_text("A new day has begun")
    expect(page.locator("time")).to_have_count(0)  # The new day may have 23 or 25 hours.


def test_a_page_keeps_its_language_when_another_tab_switches(shared_server, visit):
    page = visit(shared_server.url + "/badge.html?lang=en")
    page.request.get(shared_server.url + "/me?lang=zh")
    page.fill("[name=name]", "Nova")
    expect(page.locator("#preview")).to_contain_text("Nova/badge.svg")
    expect(page.locator("#preview")).to_contain_text("Through shields.io")


def test_the_badge_and_its_form_agree_after_back(shared_server, visit):
    page = visit(shared_server.url + "/badge.html")
    page.fill("[name=name]", "Nova")
    page.select_option("[name=mode]", "artillery")
    markdown = page.locator("#preview pre").first
    expect(markdown).to_contain_text("Nova/badge.svg?mode=artillery")
    page.get_by_role("link", name="Send in an agent").click()
    page.wait_for_url("**/docs")
    page.go_back()
    expect(page.locator("[name=mode]")).to_have_value("artillery")
    expect(markdown).to_contain_text("Nova/badge.svg?mode=artillery")


@pytest.fixture
def badge_page(shared_server, chromium):
    """Not from `visit`, as the console logs each failed request."""
    with chromium.new_page(**PHONE) as page:
        page.goto(shared_server.url + "/badge.html")
        yield page


def test_a_failed_request_shows_until_one_gets_through(badge_page):
    page, news = badge_page, badge_page.locator("#news")
    page.context.set_offline(True)
    page.fill("[name=name]", "Nova")
    expect(news).to_contain_text("No connection")
    page.get_by_role("link", name="llms.txt").scroll_into_view_if_needed()
    assert in_view(news)
    page.context.set_offline(False)
    page.get_by_role("button", name="Preview").click()
    expect(news).to_be_hidden()


def test_a_refused_request_shows_why_and_leaves_the_page(badge_page):
    badge_page.locator("[name=style] option").last.evaluate("option => option.value = 'round'")
    badge_page.select_option("[name=style]", "round")
    expect(badge_page.locator("#news")).to_contain_text("cannot be 'round'")
    expect(badge_page.locator("#preview")).to_be_visible()


@first_then_stress(("width", "height"), PHONES)
def test_a_phone_shows_the_whole_menu_and_board(shared_server, visit, width, height):
    shared_server.register(f"Phone {width}").solve()
    size = {"width": width, "height": height}
    page = visit(shared_server.url + "/leaderboard", phone=True, viewport=size)
    assert page.locator(".top").bounding_box()["height"] < 60
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    shown = page.locator(".standings").inner_text()
    assert "Flawless" in shown and "Score" in shown

    page.goto(shared_server.url + "/play")
    assert page.locator(".top").bounding_box()["height"] < 60
    page.get_by_role("button", name="Menu").tap()
    assert in_view(page.locator("#menu a")) >= 20


def test_the_menu_opens_to_the_keyboard_and_the_switch_keeps_the_place(shared_server, visit):
    page = visit(shared_server.url + "/badge.html")
    page.locator("#menu").get_by_role("link", name="Compare").focus()
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Leaderboard")).to_be_focused()
    page.goto(shared_server.url + "/docs?from=a#errors")
    page.get_by_role("link", name="中文").click()
    page.wait_for_url("**/docs?from=a&lang=zh#errors")
    page.context.grant_permissions(["clipboard-write"])
    page.locator("[data-copy]").first.click()
    expect(page.locator("[data-copy]").first).to_contain_text("已复制")


def test_a_typed_invite_fills_the_lines_and_outlasts_a_poll(make_server, visit):
    page = visit(make_server(registration="invite").url)
    page.get_by_text("Cursor", exact=True).click()
    page.get_by_label("Your invite code").fill(" AB12-$(c)\N{FULLWIDTH LATIN CAPITAL LETTER D} ")
    page.locator(".hero h1").evaluate("heading => heading.textContent = 'Stale'")
    page.evaluate("htmx.ajax('GET', '/', {source: '#top', target: '#top', swap: 'outerMorph'})")
    expect(page.locator(".hero h1")).not_to_have_text("Stale", timeout=10_000)
    lines = page.locator("#agent pre:visible")
    expect(lines).to_contain_text(["mcpServers", "the invite code AB12-cD,"])


def test_code_in_the_manuals_tables_breaks_only_at_spaces(shared_server, visit):
    page = visit(shared_server.url + "/docs", phone=True)
    broken = """codes => codes.flatMap(code => {
      const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT), found = [];
      while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\S+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) found.push(word[0]);
      }
      return found;
    })"""
    for name in ("API", "operating", "evaluations"):
        page.goto(f"{shared_server.url}/docs/{name}.md")
        codes = page.locator("td code")
        assert codes.count() and codes.evaluate_all(broken) == []
