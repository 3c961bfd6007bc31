import pytest
from playwright.sync_api import expect

from colosseum.games.sokoban.bots import safe_path
from tests.support.client import dead_end, level_of, solution, there_and_back
from tests.support.marks import first_then_stress

ARROWS = {"u": "ArrowUp", "d": "ArrowDown", "l": "ArrowLeft", "r": "ArrowRight"}
WASD = dict(zip("udlr", "wsad", strict=True))


@pytest.fixture
def start(shared_server):
    return shared_server.get("/api/human/state").json()


def press(page, moves, keys=ARROWS, pause=0):
    for move in moves.lower():
        page.keyboard.press(keys[move])
        if pause:
            page.wait_for_timeout(pause)


def steps(page, count):
    expect(page.locator("#steps")).to_have_text(str(count), timeout=10_000)


def centre(page, cell):
    """Where a cell is on the screen."""
    where = f"new DOMPoint({cell % 15 * 10 + 5}, {cell // 15 * 10 + 5})"
    return page.evaluate(f"(({{x, y}}) => [x, y])({where}.matrixTransform(pieces.getScreenCTM()))")


def swipe(page, move):
    x, y = centre(page, 7 * 15 + 7)
    dx, dy = {"u": (0, -60), "d": (0, 60), "l": (-60, 0), "r": (60, 0)}[move]
    touch = page.context.new_cdp_session(page)
    stages = {
        "touchStart": [{"x": x, "y": y}],
        "touchMove": [{"x": x + dx, "y": y + dy}],
        "touchEnd": [],
    }
    for stage, points in stages.items():
        touch.send("Input.dispatchTouchEvent", {"type": stage, "touchPoints": points})


def test_a_first_visit_to_the_board_by_keyboard(shared_server, start, visit):
    page = visit(f"{shared_server.url}/play", greeted=False)
    expect(page.get_by_role("heading", name="How to play")).to_be_visible()
    page.keyboard.press("Enter")
    press(page, dead_end(level_of(start)), WASD)
    expect(page.get_by_role("status")).to_contain_text("no way to solve")
    page.get_by_role("button", name="Try again (2 left)").press("Enter")
    steps(page, 0)
    moves = solution(start)
    press(page, moves[0])
    page.keyboard.press("z")
    expect(page.locator("#meter")).to_contain_text("used")
    press(page, moves)
    expect(page.get_by_role("heading", name="Perfect")).to_be_visible()
    page.get_by_label("Choose a name").fill("Wanda Keys")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Choose a name")).to_have_count(0)
    (row,) = shared_server.board(search="Wanda Keys")["humans"]["rows"]
    assert (row["attempt"], row["flawless"]) == (2, False)


def test_a_whole_game_by_tap_swipe_and_button(shared_server, start, visit):
    page = visit(f"{shared_server.url}/play", phone=True)
    level, moves = level_of(start), solution(start)
    trail, done = list(level.trail(moves)), 0
    while done < len(moves):
        walk = len(moves[done:]) - len(moves[done:].lstrip("udlr"))
        if walk:
            target = centre(page, trail[done + walk].player)
            page.touchscreen.tap(*target)
            expect(page.locator(".route text")).to_have_text(str(walk))
            steps(page, done)
            page.touchscreen.tap(*target)
        elif done % 2:
            swipe(page, moves[done].lower())
        else:
            page.locator(f".pad [data-input={moves[done].lower()}]").tap()
        done += walk or 1
        steps(page, done)
    expect(page.get_by_role("heading", name="Perfect")).to_be_in_viewport()


def test_quick_taps_walk_to_the_cell_that_was_tapped_twice(shared_server, start, visit):
    page, level = visit(f"{shared_server.url}/play"), level_of(start)
    walks = {
        cell: len(path) for cell in level.floor if (path := safe_path(level, level.start, cell))
    }
    near, far = min(walks, key=walks.get), max(walks, key=walks.get)
    page.route("**/play/look*", lambda route: (page.wait_for_timeout(150), route.continue_()))
    for where in [centre(page, cell) for cell in (near, far, far)]:
        page.mouse.click(*where)
    steps(page, walks[far])


@first_then_stress("delay", [150, 0])
def test_forty_quick_keys_all_land_in_order(server, visit, delay):
    layout = server.layout(
        server.register("Nova").state(mode="practice", tier=5, seed="q")["run_id"]
    )
    page = visit(f"{server.url}/practice?tier=5&seed=q")
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    conditions = {
        "offline": False,
        "latency": delay,
        "downloadThroughput": -1,
        "uploadThroughput": -1,
    }
    network.send("Network.emulateNetworkConditions", conditions)
    moves = layout["solution"][:40].lower()
    press(page, moves, pause=20)
    steps(page, 40)
    assert server.sql("SELECT actions FROM runs")[-1] == (",".join(moves),)


def test_a_lost_reply_a_dropped_line_a_reload_and_a_second_tab_lose_nothing(
    shared_server, start, visit
):
    page = visit(f"{shared_server.url}/play", offline_ok=True)
    moves = solution(start)
    press(page, moves[:1])
    steps(page, 1)

    page.route("**/play/act*", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, moves[1:4])
    steps(page, 4)

    page.route("**/play/act*", lambda route: route.abort())
    press(page, moves[4:7])
    expect(page.get_by_role("status")).to_contain_text("No connection")
    page.reload()
    page.unroute("**/play/act*")
    steps(page, 7)

    other = page.context.new_page()
    other.goto(page.url)
    press(other, moves[7:9])
    steps(other, 9)
    press(page, moves[7])
    expect(page.get_by_role("status")).to_contain_text("another tab")  # It drops earlier keys.
    steps(page, 9)
    press(page, moves[9:])
    expect(page.get_by_role("heading", name="Perfect")).to_be_visible()


@pytest.mark.parametrize(("motion", "animated"), [("no-preference", True), ("reduce", False)])
def test_moves_animate_unless_motion_is_reduced(shared_server, start, visit, motion, animated):
    page = visit(f"{shared_server.url}/play", reduced_motion=motion)
    page.evaluate("() => { Element.prototype.animate = () => (window.animated = true) }")
    press(page, there_and_back(level_of(start))[0])
    steps(page, 1)
    assert page.evaluate("Boolean(window.animated)") == animated


def test_giving_up_asks_first_and_the_replay_plays(shared_server, visit):
    agent = shared_server.register("Replay map")
    moves = solution(agent.state(mode="practice", tier=3, seed="r"))
    page = visit(f"{shared_server.url}/practice?tier=3&seed=r")
    press(page, moves[:3])
    page.get_by_role("button", name="Give up").click()
    page.get_by_role("button", name="Yes, give up").click()
    page.get_by_role("link", name="Analysis").click()
    page.wait_for_load_state()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".caption")).to_contain_text("Step 1")
    page.get_by_role("slider").fill("3")
    expect(page.locator(".caption")).to_contain_text("Step 3")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".caption")).to_contain_text("optimal solution goes on")
    page.get_by_role("button", name="Pause").click()


def test_a_replay_shows_each_note_at_its_steps(shared_server, visit):
    agent = shared_server.register("Note taker")
    moves = solution(agent.state())
    agent.move(moves[:2], note="First thought")
    page = visit(agent.move(moves[2:], note="Second thought")["replay_url"])
    for frame, note in (("2", "First thought"), ("3", "Second thought")):
        page.get_by_role("slider").fill(frame)
        expect(page.locator(".note:visible")).to_have_text(note)


def test_the_leaderboard_refreshes_itself(shared_server, visit):
    page = visit(f"{shared_server.url}/leaderboard?search=latecomer")
    shared_server.register("Latecomer").solve()
    expect(page.get_by_role("link", name="Latecomer")).to_be_visible(timeout=8000)
