import math

from playwright.sync_api import expect

from colosseum.games.artillery import benchmark
from tests.support.person import sure_aim


def test_all_ten_maps_by_keyboard(server, visit):
    page = visit(f"{server.url}/arena/daily", reduced_motion="reduce")
    for key in ["ArrowDown"] * 50 + ["Shift+ArrowUp"]:
        page.keyboard.press(key)
    expect(page.locator("#power")).to_have_value("10.1")
    page.locator("#angle").clear()
    page.keyboard.type("４５。５")
    expect(page.locator("#angle")).to_have_value("45.5")
    page.locator("#angle").blur()
    page.keyboard.press("Space")
    expect(page.get_by_role("status")).to_contain_text("Shell 1")
    for number in range(1, 11):
        for name, value in sure_aim(server)._asdict().items():
            page.locator(f"#{name}").fill(str(value))
        page.keyboard.press("Enter")
        expect(page.locator(".result")).to_be_visible()
        if number == 1:
            expect(page.locator(".arc")).to_have_count(2)
            expect(page.locator(".result pre")).to_contain_text("4/5")
        if number < 10:
            expect(page.locator("#next")).to_be_focused()
            page.keyboard.press("Enter")
            expect(page.get_by_role("heading", level=1)).to_contain_text(f"map {number + 1} of")
            page.wait_for_load_state()
    expect(page.get_by_role("heading", name="49 of 50")).to_be_visible()
    page.get_by_role("link", name="Replay").click()
    page.get_by_role("slider").fill("11")
    expect(page.locator(".caption")).to_contain_text("Map 10, shell 1")
    expect(page.locator(".field:visible")).to_have_count(1)


def test_a_map_by_touch_that_a_reload_keeps(shared_server, visit):
    page = visit(f"{shared_server.url}/arena/play?map=a02", phone=True)
    touch = page.context.new_cdp_session(page)

    def drag_to(angle, power):
        reach, radians = 30 + 3 * power, math.radians(angle)
        point = f"new DOMPoint({reach * math.cos(radians)}, {-reach * math.sin(radians)})"
        screen = f"{point}.matrixTransform(document.querySelector('.pivot').getScreenCTM())"
        end = page.evaluate(f"(({{x, y}}) => ({{x, y}}))({screen})")
        stages = {"touchStart": [end | {"x": end["x"] - 40}], "touchMove": [end], "touchEnd": []}
        for stage, points in stages.items():
            touch.send("Input.dispatchTouchEvent", {"type": stage, "touchPoints": points})

    drag_to(120, 20)
    page.get_by_role("button", name="Fire").tap()
    expect(page.locator(".flying .shell")).to_have_count(1)
    page.reload()
    expect(page.locator(".arc")).to_have_count(1)
    drag_to(*benchmark.baselines()["solver"][1].shots[0].aim)
    page.get_by_role("button", name="Fire").tap()
    expect(page.get_by_role("heading", name="Hit! 4 of 5")).to_be_visible()
