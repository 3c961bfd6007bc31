"""Watching a run over HTTP, as watch.js does."""

import html
import json
import re
from dataclasses import replace

import pytest

from colosseum.games.sokoban.board import Level
from colosseum.games.spec import EVALUATION
from colosseum.services.accounts import limits
from colosseum.services.arena import Caller
from colosseum.web import timelines
from colosseum.web.registry import GAME_PAGES
from colosseum.wire.sokoban.operations import STATE
from tests.support.artillery import daily, fire, hit
from tests.support.client import DAY, HOUR, there_and_back
from tests.support.evaluations import Taker
from tests.support.mcp import call, text_of
from tests.support.person import Person


class Watcher:
    def __init__(self, arena, url):
        self.http, self.url = arena.browser("203.0.113.7"), url
        self.page = self.clip = self.http.get(url).raise_for_status().text
        self.news = self.read("news")

    def read(self, name):
        return html.unescape(re.search(rf"""data-{name}=(["'])(.*?)\1""", self.clip)[2])

    def poll(self, **changes):
        asked = {"seen": self.read("seen"), "place": self.read("place")} | changes
        path, _, token = self.news.partition("?token=")
        response = self.http.get(path, params={"token": token} | asked)
        if response.status_code == 200:
            self.clip = response.text
        return response.status_code

    @property
    def captions(self):
        """From the frame that it had."""
        return json.loads(self.read("captions"))[int(self.read("start")) :]

    @property
    def notes(self):
        return re.findall(r'data-said="(-?\d+)" hidden>(.*?)<', self.clip)


def test_a_run_is_shown_batch_by_batch_and_becomes_its_replay(arena, nova):
    url, solution = nova.registration["state"]["watch_url"], arena.layout(1)["solution"]
    watcher = Watcher(arena, url)
    assert (watcher.captions, watcher.poll()) == (["0 steps"], 204)
    assert nova.move(solution[:2], note="<b>first</b>")["watch_url"] == url
    nova.move(solution[2], note="second")
    assert watcher.poll() == 200 and watcher.captions == ["0 steps", "1 step", "2 steps", "3 steps"]
    assert watcher.notes == [("1", "&lt;b&gt;first&lt;/b&gt;"), ("3", "second")]
    assert watcher.poll() == 204

    late = Watcher(arena, url)
    assert late.captions == ["3 steps"] and len(late.notes) == 2
    assert "watch_url" not in nova.move(solution[3:])
    assert watcher.poll() == 200 and "data-ended" in watcher.clip and watcher.notes == []
    assert len(watcher.captions) == len(solution) - 2
    replay = arena.get(url).text
    assert "Solved in" in replay and "data-replay" in replay and "Steps to the goal" not in replay


@pytest.mark.parametrize("place", ["", "x", "1-2-3-4", "9" * 5000, "²-²"])
def test_a_lost_place_costs_the_watcher_nothing(arena, nova, place):
    solution = arena.layout(1)["solution"]
    url = nova.move(solution[:-8])["watch_url"]
    right, lost = Watcher(arena, url), Watcher(arena, url)
    nova.move(solution[-8:-1])
    assert right.poll() == lost.poll(place=place) == 200 and right.clip == lost.clip


def test_news_does_not_play_the_run_again_unless_a_step_is_taken_back(arena, nova, monkeypatch):
    solution, stepped, step = arena.layout(1)["solution"], [], Level.step
    watcher = Watcher(arena, nova.move(solution[:-3])["watch_url"])
    nova.move(solution[-3:-1])
    monkeypatch.setattr(Level, "step", lambda *given: stepped.append(1) or step(*given))
    assert watcher.poll() == 200 and len(stepped) == 2
    nova.retrace()
    watcher.poll()
    assert watcher.captions == [f"{len(solution) - back} steps" for back in (1, 2)]
    assert watcher.poll(seen=999) == 200 and len(watcher.captions) == 1  # As after a restore.


def test_shells_are_shown_across_maps_and_a_stateless_map_has_no_link(arena, nova):
    watcher = Watcher(arena, daily(nova)["watch_url"])
    fire(nova, note="short")
    watcher.poll()
    assert len(watcher.captions) == 2 and watcher.notes == [("1", "short")]
    hit(nova), hit(nova), fire(nova, note="third map")
    watcher.poll()
    shells = [caption.partition(":")[0] for caption in watcher.captions[1:]]
    assert shells == ["Map 1, shell 2", "Map 2, shell 1", "Map 3, shell 1"]
    assert watcher.notes == [("4", "third map")] and "Map 3 of 10 · 9 of 50" in watcher.clip
    assert "watch_url" not in arena.get("/api/arena/state", map="a01").json()


def test_a_game_with_no_drawing_is_watched_by_its_actions(arena, nova, monkeypatch):
    plain = replace(GAME_PAGES["sokoban"], clip=timelines.clip_of_actions)
    monkeypatch.setitem(GAME_PAGES, "sokoban", plain)
    watcher, (there, back) = Watcher(arena, nova.state()["watch_url"]), there_and_back(nova.level)
    assert watcher.captions == ["Start"]
    for moves, captions in ((there, ["Start", there]), (back + there, [there, back, there])):
        nova.move(moves)
        assert watcher.poll() == 200 and watcher.captions == captions


def test_a_model_is_told_to_pass_the_link_on_before_it_plays(arena, nova):
    for tool, path, arguments in (
        ("register_agent", "/mcp", {"name": "Vega"}),
        ("get_state", "/mcp", {"api_key": nova.key, "mode": "practice", "tier": 1}),
        ("arena_state", "/api/arena/mcp", {"api_key": nova.key, "map": "daily"}),
        ("start_evaluation", "/mcp", {"api_key": nova.key}),
    ):
        result = call(arena, tool, path, **arguments)
        url = result["structuredContent"].get("state", result["structuredContent"])["watch_url"]
        assert re.search(rf"Before you play, give your user .*{re.escape(url)}", text_of(result))
        assert "data-news" in arena.get(url).text


def test_neither_the_runner_nor_a_server_with_no_pages_gives_a_link(arena, nova):
    taker = Taker(nova)
    by_runner = Caller(arena.core, key=taker.key, kind=EVALUATION)
    assert "watch_url" in taker.state() and "watch_url" not in STATE.call(by_runner, {})
    arena.core.is_serving = False  # As in the server that `colosseum eval` starts.
    assert "watch_url" not in nova.state()


def test_a_link_opens_its_own_run_alone_and_only_wrong_tokens_are_counted(arena, nova, monkeypatch):
    monkeypatch.setattr(limits, "WRONG_KEYS", limits.WRONG_KEYS._replace(per_address=4))
    watcher = Watcher(arena, nova.state()["watch_url"])
    assert {watcher.poll() for _ in range(10)} == {204}
    nova.resign(), nova.state()
    token = watcher.url.partition("token=")[2]
    paths = ["/run/2/watch", "/run/2/news", "/run/2/frame.png", "/eval/1/watch", "/run/2/news"]
    assert [watcher.http.get(path).status_code for path in paths] == [403, 403, 403, 404, 403]
    statuses = [watcher.http.get(path, params={"token": token}).status_code for path in paths]
    assert statuses == [403, 403, 403, 404, 429]
    assert "ask your agent" in watcher.http.get(watcher.url).text


def test_a_persons_link_has_no_token(arena):
    ada = Person(arena, "Ada")
    assert "watch_url" not in arena.get("/api/human/state").json()
    ada.fire()
    page = ada.http.get("/run/1/watch").text
    assert 'data-news="/run/1/news"' in page and arena.get("/run/1/news").status_code == 403


def test_a_visual_run_is_watched_in_pictures_at_no_cost_to_its_player(arena, nova, monkeypatch):
    watcher = Watcher(arena, nova.state(mode="visual")["watch_url"])
    moved = nova.move(arena.layout(2)["solution"][:3], note="the grid is secret")
    watcher.poll()
    assert watcher.captions == ["0 moves", "1 move", "2 moves", "3 moves"]
    for text in (watcher.clip, Watcher(arena, watcher.url).page):
        assert 'data-place=""' in text and not re.search("data-track|grid is secret", text)
    monkeypatch.setattr(limits, "IMAGES", limits.IMAGES._replace(per_address=1, per_player=1))
    picture = html.unescape(re.search(r'src="(/run/.*?)0"', watcher.clip)[1]) + "3"
    seen = watcher.http.get(picture).raise_for_status().content
    assert seen == arena.get(moved["image_url"]).content


def test_at_midnight_an_unstarted_run_lapses_and_a_started_one_expires(arena, nova):
    idle, started = (
        Watcher(arena, nova.state()["watch_url"]),
        Watcher(arena, daily(nova)["watch_url"]),
    )
    fire(nova)
    started.poll()
    arena.now += DAY / 2 + 60
    assert (idle.poll(), started.poll()) == (200, 204) and "data-ended" in idle.clip
    lapsed = arena.get(idle.url).text
    assert "lapsed at midnight" in lapsed and "data-news" not in lapsed
    arena.now += HOUR
    assert (idle.poll(), started.poll()) == (404, 200) and "data-ended" in started.clip


def test_an_evaluations_link_follows_its_maps_to_the_report(arena, nova):
    taker = Taker(nova)
    url = taker.started["watch_url"]
    for run_id in (2, 3):
        waiting = Watcher(arena, url)
        assert arena.get(waiting.news).status_code == 204
        state = taker.state()
        assert arena.get(waiting.news).status_code == 205
        watcher = Watcher(arena, url)
        assert watcher.news == f"/run/{run_id}/news?" + state["watch_url"].partition("?")[2]
        taker.solve()
        assert watcher.poll() == 200 and "data-ended" in watcher.clip
        alone = arena.get(state["watch_url"]).text
        assert "Steps to the goal" not in alone and "/eval/" not in alone
    by_report = taker.started["report_url"].replace("?", "/watch?")
    assert arena.get(by_report).status_code == 404
    taker.finish()
    assert arena.get(url).url.path == f"/eval/{taker.id}"
