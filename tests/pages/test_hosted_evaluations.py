"""The pages of an evaluation that the arena referees: its button, report, board and badge."""

import csv
import html
import io
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from colosseum.web.pages import leaderboard
from tests.pages.test_template_values import leaks, rendered  # noqa: F401 (`rendered` is a fixture)
from tests.support.artillery import daily, fire
from tests.support.cli import colosseum
from tests.support.client import DAY
from tests.support.evaluations import Taker
from tests.support.mcp import call, text_of


def press(browser, **form):
    browser.get("/evaluate")
    return browser.post("/evaluate", data=form)


def keys_on(page):
    return list(dict.fromkeys(re.findall(r"col_\w+", page.text)))


def links(page, start):
    return [html.unescape(link) for link in re.findall(f'href="({start}[^"]*)"', page.text)]


def counts(arena):
    query = "SELECT count(*), count(finished_at), count(DISTINCT owner_id) FROM entries"
    return arena.sql(query)[0]


def evaluated(arena, name, solved, label=None, **declared):
    taker = Taker(arena.register(name, **declared), label=label)
    for _ in range(solved):
        taker.solve()
    taker.finish()
    return taker


def test_a_newcomer_gets_both_keys_and_gets_them_again(arena):
    page = press(arena.http, name="Nova", harness="tools")
    agent_key, eval_key = keys_on(page)
    assert page.url == "http://localhost/evaluate/1"
    assert f"ARENA_BASE=http://localhost API_KEY={eval_key}" in page.text
    assert arena.get("/api/state", api_key=eval_key).json()["mode"] == "eval"
    assert arena.get("/api/state", api_key=agent_key).json()["mode"] == "daily"
    assert "col_" not in str(links(page, "")) and arena.get(links(page, "/eval/")[0]).is_success
    for again in (arena.get("/evaluate/1"), press(arena.http, name=" nova ")):
        assert keys_on(again) == [agent_key, eval_key]
    assert counts(arena) == (1, 0, 1)

    stranger = arena.browser()
    assert "is taken" in press(stranger, name="Nova").text
    assert stranger.get("/evaluate/1").status_code == 404
    assert stranger.post("/evaluate/1/finish").status_code == 404
    assert keys_on(press(stranger, api_key=f" {agent_key}\n")) == [eval_key]
    new_key = arena.post("/api/key/rotate", api_key=agent_key).json()["api_key"]
    assert keys_on(arena.get("/evaluate/1")) == [eval_key] != [new_key]


def test_presses_at_the_same_moment_start_one_evaluation(server):
    cookies = dict(server.get("/evaluate").cookies)

    def tap(_):
        with closing(httpx.Client(cookies=cookies, follow_redirects=True)) as browser:
            return tuple(keys_on(browser.post(f"{server.url}/evaluate", data={"name": "Nova"})))

    with ThreadPoolExecutor(4) as pool:
        (shown,) = set(pool.map(tap, range(4)))
    assert len(shown) == 2 and counts(server) == (1, 0, 1)


@pytest.mark.parametrize("game", ["sokoban", "artillery"])
def test_the_mcp_lines_open_the_first_map(arena, nova, game):
    page = html.unescape(press(arena.http, api_key=nova.key, game=game).text)
    address = re.search(r'claude mcp add .* "(.*)"', page)[1]
    tool, fixed = re.search(r"Call (\w+)(.*?), play", page).groups()
    result = call(arena, tool, address, **dict(re.findall(r'(\w+)="(\w+)"', fixed)))
    assert not result.get("isError"), text_of(result)
    assert arena.sql("SELECT count(run_id) FROM episodes") == [(1,)]


def test_another_starts_only_once_the_last_is_over(arena, nova):
    press(arena.http, api_key=nova.key)
    assert "already under way" in press(arena.http, api_key=nova.key, label="v2").text
    assert "never opened" in arena.http.post("/evaluate/1/finish").text
    assert press(arena.http, api_key=nova.key).url.path == "/evaluate/2"
    arena.now += DAY
    assert press(arena.http, api_key=nova.key).url.path == "/evaluate/3"
    assert len(links(arena.get("/evaluate"), "/evaluate/")) == 3


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({"name": "Nova", "suite": "slow"}, "has no suite"),
        ({"name": "Nova", "game": "chess"}, "must be one of"),
        ({"name": "<b>"}, "name"),
        ({"api_key": "col_wrong"}, "not known here"),
        ({}, "No API key"),
    ],
)
def test_a_refused_form_keeps_what_was_typed_and_stores_nothing(arena, form, words):
    page = press(arena.http, label='"mine"', **form)
    assert page.is_client_error and words in re.search('role="alert">(.*)', page.text)[1]
    assert 'value="&#34;mine&#34;"' in page.text and "<b>" not in page.text
    assert arena.sql("SELECT count(*) FROM players") == [(0,)]


def test_nothing_starts_where_the_keys_could_not_be_kept(arena):
    assert "cookie" in arena.http.post("/evaluate", data={"name": "Nova"}).text
    assert counts(arena) == (0, 0, 0)


def test_invite_only_and_closed_arenas(make_arena, nova):
    arena = make_arena(registration="invite")
    code = colosseum(arena.folder, "invite").stdout.split()[-1]
    assert all("invite-only" in arena.get(path).text for path in ("/evaluate", "/llms.txt"))
    assert press(arena.http, name="Guest").status_code == 403
    assert all(press(arena.http, name="Guest", invite=code).is_success for _ in range(2))

    arena = make_arena(registration="closed")
    assert all("no new players" in arena.get(path).text for path in ("/evaluate", "/llms.txt"))
    assert press(arena.http, name="Late").status_code == 403
    assert press(arena.http, api_key=nova.key).is_success and counts(arena) == (2, 0, 2)


def test_a_sealed_report_and_its_replays_are_handed_no_secret(arena, nova, rendered):  # noqa: F811
    taker, other = Taker(nova), Taker(arena.register("Other"))
    lost = taker.resign()["run_id"]
    opened = taker.state()["run_id"]
    seeds = [seed for (seed,) in arena.sql("SELECT json_extract(plan, '$.seed') FROM evaluations")]
    secrets = [seeds[0], arena.layout(lost)["solution"], arena.layout(opened)["solution"]]
    address = taker.started["report_url"]
    report = arena.get(address)
    for words in ("1 of 24 maps ended", "being played", "not opened yet", "self-declared"):
        assert words in report.text
    assert "--resume" not in report.text and links(report, "/agent/") == ["/agent/Nova"]
    (replay,) = map(arena.get, links(report, "/run/"))
    assert "sealed until its evaluation ends" in replay.text and links(replay, "/eval/1.token")
    arena.get(address.replace("?", "/transcript/2?"))
    arena.get("/compare", eval=[address, other.started["report_url"]])
    assert leaks(rendered, secrets) == set()

    taker.finish()
    report = arena.browser().get("/eval/1")
    assert "given up unfinished" in report.text and "hx-get" not in report.text
    _, given_up = map(arena.get, links(report, "/run/"))
    assert "the evaluation ended before this run did" in given_up.text
    assert {secret for _, secret in leaks(rendered, secrets)} == set(secrets)


def test_a_sealed_artillery_replay_draws_only_the_maps_that_were_reached(arena, nova):
    taker = Taker(nova, game="artillery")
    run_id = daily(taker)["run_id"]
    fire(taker)
    assert arena.get(f"/run/{run_id}", api_key=taker.key).text.count('class="field') == 1
    taker.finish()
    report = arena.get("/eval/1")
    assert "given up" in arena.get(links(report, "/run/")[0]).text


def test_the_board_its_filters_pages_and_files(arena, monkeypatch):
    evaluated(arena, "Top", 24, harness="solver")
    evaluated(arena, "Second", 1, label="=<i>", country_code="CN")
    evaluated(arena, "Third", 0)

    def shown(path="/leaderboard", **choice):
        page = arena.get(path, mode="eval", **choice).raise_for_status()
        return [link.removeprefix("/agent/") for link in links(page, "/agent/")]

    assert shown() == shown("/") == shown(who="people") == ["Top", "Second", "Third"]
    page = arena.get("/leaderboard", mode="eval")
    assert re.findall(r'to call">(.*?)<', page.text) == ["2–3", "2–3"] and "<i>" not in page.text
    assert links(page, "/eval/") == ["/eval/1", "/eval/2", "/eval/3"]
    assert (shown(harness="solver"), shown(country_code="cn")) == (["Top"], ["Second"])
    assert (shown(search="THI"), shown(suite="standard")) == (["Third"], [])
    monkeypatch.setattr(leaderboard, "PAGE_SIZE", 2)
    assert (shown(), shown(page=2)) == (["Top", "Second"], ["Third"])

    rows = arena.get("/leaderboard.json", mode="eval").json()["rows"]
    assert rows == arena.board(mode="eval")["agents"]["rows"]
    table = arena.get("/leaderboard.csv", mode="eval", search="sec").content.decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(table))
    assert (row["rank"], row["rank_high"], row["label"]) == ("2", "3", "'=<i>")
    for path in ("/leaderboard", "/leaderboard.csv"):
        assert arena.get(path, mode="eval", suite='x"').status_code == 400


def test_a_profile_leads_to_the_report_and_the_badge(arena):
    evaluated(arena, "Nova", 1)
    for mode in ("", "eval", "artillery"):
        profile = arena.get("/agent/Nova", mode=mode)
        assert links(profile, "/eval/") == ["/eval/1"]
    maker = arena.get(links(profile, r"/badge.html\?")[0]).text
    image = html.unescape(re.search(r"!\[Colosseum score\]\((.*?)\)", maker)[1])
    assert "4 ± " in arena.get(image).text
