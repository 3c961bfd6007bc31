"""People enter an event through the site's own forms."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from colosseum.games.artillery import bots
from colosseum.games.artillery.game import ARTILLERY
from colosseum.games.sokoban.board import Level
from colosseum.services.evaluations import referee, results
from colosseum.web.registry import GAME_PAGES
from tests.api.test_events import board, create, table
from tests.pages.test_template_values import lasting_secrets, leaks, rendered  # noqa: F401
from tests.support.artillery import physics_of
from tests.support.cli import colosseum
from tests.support.client import HOUR
from tests.support.evaluations import Taker

ENTER, PLAY = "/event/cup/enter", "/event/cup/play"
SHARED_TEMPLATES = [f"events/{name}.html" for name in ("clock", "enter", "ready", "result", "seat")]


@pytest.fixture
def arena(make_arena):
    return make_arena(now=time.time() + 60)


def newest_run(arena):
    return arena.sql("SELECT max(id) FROM runs")[0][0]


def solution(arena):
    return arena.layout(newest_run(arena))["solution"].lower()


def sure_aim(arena, maps_done):
    run_id = newest_run(arena)
    field = ARTILLERY.load(arena.layout(run_id), None)[maps_done]
    return bots.solver(field, [], physics_of(arena, run_id))._asdict()


class Pupil:
    def __init__(self, arena):
        self.arena, self.http = arena, arena.browser()
        self.form = self.http.get(ENTER).text

    def enter(self, name="Ada", **fields):
        return self.http.post(ENTER, data={"name": name, **fields})

    def step(self, do, number=0, attempt=1):
        return self.http.post(PLAY, data={"do": do, "number": number, "attempt": attempt}).text

    def send(self, **given):
        shown = dict(re.findall(r'data-(run|turn)="(\d+)"', self.http.get(PLAY).text))
        return self.http.post("/event/cup/sokoban/act", data=shown | given)

    def solve(self, number):
        self.step("open", number)
        return self.send(moves=solution(self.arena)).text

    def hit(self, maps_done):
        fields = {"run": newest_run(self.arena), "fired": maps_done}
        aim = sure_aim(self.arena, maps_done)
        return self.http.post("/event/cup/artillery/fire", data=fields | aim)


def test_a_person_plays_an_agents_maps_and_only_open_maps_are_timed(arena, nova):
    create(arena)
    grid = Taker(nova, event="cup").state()["grid"]
    ada = Pupil(arena)
    before = newest_run(arena)
    assert "Open map 1 of 2" in ada.enter().text
    arena.now += 100
    assert ada.http.get(ENTER).url.path == PLAY
    ada.step("open", 2)
    assert newest_run(arena) == before
    for number in (1, 1, 2):
        assert "Map 1 of 2" in ada.step("open", number)
    assert Level.from_grid(arena.layout(before + 1)["grid"]) == Level.from_grid(grid)
    arena.now += 7
    assert "Next map" in ada.send(moves=solution(arena)).text
    arena.now += 100
    assert "Next map" in ada.http.get(PLAY).text and newest_run(arena) == before + 1
    assert "See your result" in ada.solve(2)
    assert "#1" in ada.http.get(PLAY).text
    assert board(arena, "name", "kind", "score", "seconds")[0] == ("Ada", "human", 100, 7)
    colosseum(arena.folder, "verify")


def test_one_retrace_no_undo_and_no_move_in_a_map_that_was_left(arena):
    create(arena)
    ada = Pupil(arena)
    ada.enter()
    ada.step("open", 1)
    first = solution(arena)[0]
    ada.send(moves=first)
    assert ada.send(moves=first, turn=0).headers["X-Outcome"] == "stale"
    assert "Free undo is for practice" in ada.send(command="undo").text
    assert ada.send(command="retrace").headers["X-Outcome"] == "landed"
    ada.send(moves=first)
    assert "used its one retrace" in ada.send(command="retrace").text
    assert "This map scores 0 of 100" in ada.send(command="resign").text
    left = newest_run(arena)
    ada.step("open", 2)
    assert ada.send(moves=first, run=left).status_code == 204


def test_presses_at_once_or_after_a_lost_reply_make_one_player_and_one_entry(make_arena):
    arena = make_arena(now=time.time() + 60, registration="invite")
    create(arena, "--tiers=1", "--maps=1", "--entries=3", "--invite-only")
    made = colosseum(arena.folder, "invite", "--event=cup", "--names=-", stdin="Red\n")
    code, ada = table(made.stdout)[0]["code"], Pupil(arena)
    assert "Invite code" in ada.form
    for refused in (ada.enter(invite="wrong"), ada.enter("?", invite=code)):
        assert refused.is_client_error and 'role="alert"' in refused.text
    assert arena.sql("SELECT * FROM players WHERE kind = 'human'") == []

    def press(_):
        browser = arena.browser()
        browser.cookies.update(ada.http.cookies)
        assert "You are in" in browser.post(ENTER, data={"name": "Ada", "invite": code}).text
        return browser.cookies["colosseum"]

    with ThreadPoolExecutor(4) as pool:
        (recovery_code,) = set(pool.map(press, range(4)))
    assert board(arena, "name", "tries") == [("Ada", 1)]
    assert arena.sql("SELECT count(*) FROM players WHERE kind = 'human'") == [(1,)]
    other_device = arena.browser()
    other_device.post("/me", data={"code": recovery_code.lower()})
    assert "You are in" in other_device.get(ENTER).text


def test_a_named_person_confirms_and_another_entry_replaces_the_last(arena):
    create(arena, "--tiers=1", "--maps=2", "--entries=2")
    ada = Pupil(arena)
    ada.http.post("/me", data={"name": "Ada"})
    assert 'name="name"' not in ada.http.get(ENTER).text
    ada.enter("")
    ada.solve(1)
    assert "Enter again (1 left)" in ada.step("finish")
    ada.enter("")  # The first form, sent again.
    assert board(arena, "score", "tries") == [(50, 1)]
    assert "replaces your last, which scored 50" in ada.http.get(ENTER).text
    ada.enter("", attempt=2)
    assert "You are in" in ada.step("finish", attempt=1)
    assert "Enter again" not in ada.step("finish", attempt=2)
    assert board(arena, "score", "tries") == [(0, 2)]


def test_the_start_and_an_end_in_the_middle_of_a_map(arena):
    create(arena, "--tiers=1", "--maps=2", "--starts=+1h")
    ada = Pupil(arena)
    assert "It starts at" in ada.form and ada.enter().status_code == 403
    arena.now += HOUR
    ada.enter()
    ada.solve(1)
    solved = newest_run(arena)
    ada.step("open", 2)
    assert "HX-Refresh" not in ada.http.get("/event/cup/clock?status=open").headers
    arena.now += HOUR
    assert ada.send(moves=solution(arena), run=newest_run(arena)).status_code == 204
    assert "HX-Refresh" in ada.http.get("/event/cup/clock?status=open").headers
    result = ada.http.get(PLAY).text
    assert "ended while you were playing" in result and f'href="/run/{solved}"' in result
    assert board(arena, "score") == [(50,)] and "It ended at" in Pupil(arena).form


def test_a_round_that_is_given_up_keeps_its_points_and_its_time(arena):
    create(arena, "--game=artillery", "--maps=2")
    ada = Pupil(arena)
    ada.enter()
    ada.step("open", 1)
    assert "Hit! 5 of 5" in ada.hit(0).text and "was not fired" in ada.hit(0).text
    arena.now += 9
    assert "This round scores 5 of 50" in ada.step("give_up", 1)
    ada.step("open", 2)
    ada.step("give_up", 1)
    assert "See your result" in [ada.hit(n) for n in range(10)][-1].text
    assert board(arena, "score", "seconds") == [(27.5, 9)]
    assert ada.hit(0).headers["HX-Redirect"] == PLAY
    colosseum(arena.folder, "verify")
    arena.now += 2 * HOUR
    replays = re.findall(r'href="(/run/\d+)"', ada.http.get(PLAY).text)
    assert [arena.get(path).status_code for path in replays] == [200, 200]


def test_whoever_cannot_enter_is_told_why(make_arena, monkeypatch):
    arena = make_arena(now=time.time() + 60, registration="closed")
    create(arena)
    assert "takes no new players" in Pupil(arena).form
    assert arena.browser().post(ENTER, data={"name": "Ada"}).status_code == 400
    monkeypatch.delitem(GAME_PAGES, "sokoban")
    assert "cannot be played in the browser" in Pupil(arena).form


@pytest.mark.parametrize("game", GAME_PAGES)
def test_no_template_is_handed_a_key_token_seed_or_solution(arena, rendered, game):  # noqa: F811
    create(arena, f"--game={game}", "--maps=2", *["--tiers=2"] * (game == "sokoban"))
    ada = Pupil(arena)
    ada.enter()
    if game == "sokoban":
        ada.solve(1)
        secrets = [*lasting_secrets(arena), arena.layout(newest_run(arena))["solution"]]
    else:
        ada.step("open", 1)
        ada.hit(0)
        secrets = lasting_secrets(arena, newest_run(arena))
    assert "Your result" in ada.step("finish")
    report = results.find(arena.core, str(arena.sql("SELECT id FROM entries")[0][0]))
    secrets += [referee.key_of(arena.core, report.evaluation), report.plan.seed, "token="]
    used = {name for _, name in arena.app.jinja_env.cache}
    assert {f"{game}/event.html", f"{game}/event_rules.html", *SHARED_TEMPLATES} <= used
    assert leaks(rendered, [*secrets, *ada.http.cookies.values()]) == set()
