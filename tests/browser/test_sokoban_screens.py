from playwright.sync_api import expect

from tests.browser.test_sokoban import press, steps
from tests.support.cli import colosseum
from tests.support.client import dead_end, level_of, moment, solution, there_and_back
from tests.support.marks import first_then_stress

PHONES = [(360, 640), (390, 720), (844, 390)]


def on_phone(visit, url, size, **options):
    return visit(url, phone=True, viewport={"width": size[0], "height": size[1]}, **options)


def in_view(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)


@first_then_stress("size", PHONES, ids=str)
def test_a_phone_shows_all_at_once_and_no_button_takes_an_arrows_place(shared_server, visit, size):
    state = shared_server.register(f"Thumb {size[0]}").state(mode="practice", tier=3, seed="d")
    path = "/practice?tier=3&seed=d"  # A tall map, and the result with the most buttons.
    moves = dead_end(level_of(state))
    page = on_phone(visit, shared_server.url + path, size, offline_ok=True)
    expect(page.locator(".with-keys").first).to_have_css("display", "none")
    page.route("**/play/act*", lambda route: route.abort())
    page.locator(f".pad [data-input={moves[0]}]").tap()
    expect(page.get_by_role("status")).to_contain_text("No connection")
    in_view(page, ".reach", ".pad", "#status", "#meter")
    pad = page.locator(".pad").bounding_box()
    page.unroute("**/play/act*")
    press(page, moves[1:])
    in_view(page, ".reach", ".result .actions")
    assert page.locator(".result .actions").bounding_box()["y"] >= pad["y"] + pad["height"]


def test_a_swipe_beside_the_board_scrolls_and_plays_nothing(shared_server, visit):
    page = on_phone(visit, f"{shared_server.url}/practice?tier=3&seed=d", PHONES[-1])
    table, board = (page.locator(part).bounding_box() for part in ("#table", ".reach"))
    assert board["x"] - table["x"] > 20
    sent, before = [], page.evaluate("scrollY")
    page.on("request", lambda request: sent.append(request.url))
    touch = page.context.new_cdp_session(page)
    for stage, y in (("touchStart", 300), ("touchMove", 250), ("touchMove", 150), ("touchEnd", 0)):
        points = [{"x": table["x"] + 2, "y": y}] if y else []
        touch.send("Input.dispatchTouchEvent", {"type": stage, "touchPoints": points})
    for _ in range(100):
        if page.evaluate("scrollY") > before:
            break
        page.wait_for_timeout(50)
    assert page.evaluate("scrollY") > before and sent == []


def test_a_dead_end_explains_the_retrace_and_its_replay_marks_it(shared_server, visit):
    start = shared_server.register("Dead ender").state(mode="practice", tier=3, seed="d")
    page = visit(f"{shared_server.url}/play")
    press(page, dead_end(level_of(shared_server.get("/api/human/state").json())))
    expect(page.locator("#meter")).to_contain_text("too late")
    page.keyboard.press("z")
    expect(page.get_by_role("status")).to_contain_text("a retrace cannot reopen it")

    page.goto(f"{shared_server.url}/practice?tier=3&seed=d")
    pair, fatal = there_and_back(level_of(start)), dead_end(level_of(start))
    press(page, pair[0] + "z" + pair + fatal, dict(zip("udlrz", "wsadz", strict=True)))
    page.get_by_role("link", name="Analysis").click()
    page.wait_for_url("**/run/*")
    page.get_by_role("slider").fill("2")
    heroes = page.locator("[data-track] [href='#hero']")
    expect(page.locator(".caption")).to_have_text("Undo: back to the start")
    assert len(set(heroes.evaluate_all("all => all.map((hero) => hero.style.transform)"))) == 1
    expect(page.locator(".board .fatal")).to_be_hidden()
    page.get_by_role("button", name=f"Step {len(fatal) + 2}", exact=True).click()
    expect(page.locator(".caption")).to_contain_text("fatal")
    expect(page.locator(".board .fatal")).to_be_in_viewport()
    expect(page.locator(".board .wasted").first).to_be_visible()


def test_back_from_the_analysis_keeps_the_result_and_midnight_is_announced(server, visit):
    two = "######\n#@ $.#\n######\n\n#######\n#@  $.#\n#######"
    colosseum(server.folder, "levels", "import", "-", "--name=tiny", stdin=two)
    page = visit(f"{server.url}/practice?pack=tiny&level=1")
    press(page, "rr")
    page.get_by_role("link", name="Analysis").click()
    page.wait_for_url("**/run/*")
    page.go_back()
    page.get_by_role("link", name="Next level").click()
    page.wait_for_url("**level=2")
    steps(page, 0)

    page.goto(f"{server.url}/play")
    press(page, solution(server.get("/api/human/state").json()))
    page.get_by_role("button", name="Try again").click()
    steps(page, 0)
    expect(page.get_by_role("heading", name="Your best today")).to_be_visible()
    page.wait_for_load_state()
    server.set_time(moment("2027-01-05 00:10"))
    press(page, "u")
    expect(page.get_by_role("status")).to_contain_text("A new day has begun")


def test_the_help_opens_at_its_top_on_a_small_phone(shared_server, visit):
    size = {"width": 360, "height": 640}
    page = visit(f"{shared_server.url}/play", phone=True, greeted=False, viewport=size)
    expect(page.get_by_role("heading", name="How to play")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Let's play")).to_be_in_viewport()
