"""One shell for one intent, and everything in view on the screens that people have."""

import time

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.test_entering import ENTER, create, enter
from tests.support.marks import first_then_stress


def test_a_double_tap_or_a_held_key_fires_once(shared_server, visit):
    page = visit(f"{shared_server.url}/arena/daily", phone=True)
    page.locator("#power").fill("5")
    box = page.locator("#fire").bounding_box()
    for pause in (60, 240, 0):
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        page.wait_for_timeout(pause)
    expect(page.locator(".arc")).to_have_count(1)
    page.locator("#power").fill("6")
    page.locator("#power").blur()
    page.keyboard.down("Space")
    expect(page.locator(".arc")).to_have_count(2)
    page.keyboard.press("ArrowUp")  # So that only the script can tell that the key is held.
    for _ in range(4):
        page.keyboard.down("Space")
    page.wait_for_load_state("networkidle")
    page.reload()
    expect(page.locator(".arc")).to_have_count(2)


def test_in_an_event_on_a_slow_link_each_repeat_is_refused(make_server, visit):
    server = make_server(now=time.time() + 60)  # The command that creates it has the real clock.
    create(server, "--game=artillery", "--maps=2")
    page = enter(visit(server.url + ENTER, phone=True, greeted=False))
    slow = {"offline": False, "latency": 240, "downloadThroughput": -1, "uploadThroughput": -1}
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", slow)
    page.locator("#power").fill("5")
    page.locator("#fire").dblclick(delay=100)
    expect(page.locator(".arc")).to_have_count(1)
    page.locator("#fire").tap()
    expect(page.locator("#refused")).to_contain_text("no shell was spent")
    expect(page.locator(".arc")).to_have_count(1)


@first_then_stress(("width", "height"), [(360, 640), (390, 720), (844, 390)])
def test_a_phone_shows_field_controls_miss_and_error_together(
    shared_server, chromium, width, height
):
    # Not `visit`, as htmx logs each failed request.
    page = chromium.new_page(**PHONE | {"viewport": {"width": width, "height": height}})
    page.goto(f"{shared_server.url}/arena/daily")
    page.locator("#power").fill("5")
    page.locator("#fire").tap()
    expect(page.locator("#last")).to_contain_text("Shell 1")
    expect(page.locator(".landing")).to_have_count(0)  # Or Playwright scrolls to find a way in.
    page.context.set_offline(True)
    page.locator("#fire").tap()
    for part in ("#offline", ".field", "#angle", "#power", "#fire", "#last"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".keyboard")).to_be_hidden()
    page.close()


def test_a_replay_starts_at_map_1_and_its_barrel_follows_the_shots(shared_server, visit):
    url = f"{shared_server.url}/arena/replay?a01=50:50,70:20&a02=130:50"
    page = visit(url, viewport={"width": 1280, "height": 800})
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_in_viewport(ratio=1)
    expect(page.locator(".shots tbody tr")).to_have_count(3)
    expect(page.locator(".copy pre")).to_have_text(url)
    for name, angle in (("a01", 50), ("a01", 70), ("a02", 130)):
        page.get_by_role("button", name="Forward").click()
        expect(page.locator(".caption")).to_contain_text(f"Map {name}")
        expect(page.locator(".turret:visible")).to_have_attribute(
            "transform", f"rotate(-{angle}.0)"
        )
