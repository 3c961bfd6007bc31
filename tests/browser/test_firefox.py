"""Playing in a stock Firefox. Playwright drives only its own build, so these use Marionette."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.support.client import dead_end, level_of, need, solution
from tests.support.server import free_port

ARROWS = {"u": Keys.ARROW_UP, "d": Keys.ARROW_DOWN, "l": Keys.ARROW_LEFT, "r": Keys.ARROW_RIGHT}


class Window:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def shows(self, selector, text):
        """Wait for the text, on a loaded page. A script that a page leaves behind gives None."""
        script = """const found = document.querySelector(arguments[0]);
            return found && document.readyState === "complete" ? found.textContent : "";"""
        Wait(self.driver, timeout=15).until(
            lambda driver: text in (driver.execute_script(script, [selector]) or ""),
            message=f"{selector} does not show {text}",
        )

    def press(self, moves):
        keys = self.driver.actions.sequence("key", "keyboard")
        keys.send_keys([ARROWS.get(move, move) for move in moves.lower()]).perform()

    def activate(self, selector):
        self.find(selector).send_keys(Keys.ENTER)

    def drag(self, move):
        dx, dy = {"u": (0, -60), "d": (0, 60), "l": (-60, 0), "r": (60, 0)}[move.lower()]
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=self.find("#table")).pointer_down()
        mouse.pointer_move(dx, dy, origin="pointer").pointer_up().perform()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    driver = Marionette(
        bin=need(shutil.which("firefox-esr") or shutil.which("firefox"), "firefox"),
        headless=True,
        port=free_port(),
        prefs={"network.dns.disabled": True},  # So that it calls nobody but the arena.
        gecko_log=str(tmp_path_factory.mktemp("firefox") / "log"),
    )
    try:
        driver.start_session()
        driver.timeout.implicit = 15
        yield Window(driver)
    finally:
        driver.cleanup()


def test_the_daily_puzzle_by_button_drag_and_key(shared_server, firefox):
    moves = solution(shared_server.get("/api/human/state").json())
    firefox.driver.navigate(f"{shared_server.url}/play")
    firefox.find("#how button").click()
    firefox.find(f".pad [data-input={moves[0].lower()}]").click()
    firefox.drag(moves[1])
    firefox.shows("#steps", "2")
    firefox.press("z" + moves[1:])
    firefox.shows(".result", "Perfect")
    firefox.shows(".best", "attempt 1")


def test_practice_its_analysis_and_the_way_back(shared_server, firefox):
    fatal = dead_end(
        level_of(shared_server.register("Fox").state(mode="practice", tier=3, seed="d"))
    )
    firefox.driver.navigate(f"{shared_server.url}/practice?tier=3&seed=d")
    firefox.driver.execute_script("document.getElementById('how').close()")
    firefox.press(fatal)
    firefox.activate(".result a[href*='/run/']")
    firefox.shows(".caption", "Start")
    firefox.find(f"button[data-seek='{len(fatal)}']").click()
    firefox.shows(".caption", "fatal")
    firefox.driver.go_back()
    firefox.shows(".result", "Dead end")


def test_a_shell_is_fired(shared_server, firefox):
    firefox.driver.navigate(f"{shared_server.url}/arena/daily")
    firefox.activate("#fire")
    firefox.shows("#range > .figures dd", "4")
