"""Reports, submissions, downloads and badges, with hostile text wherever text can go."""

import csv
import io
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.support.artillery import hit
from tests.support.cli import colosseum
from tests.support.client import DAY, dead_end, solution

HOSTILE = '=1+1"><script>alert(1)</script>{{7*7}}\x00'


def stays_text(response):
    assert response.is_success
    assert "<script>alert" not in response.text and "\x00" not in response.text
    return "&lt;script&gt;alert(1)&lt;/script&gt;{{7*7}}" in response.text


def links(arena, bot=1):
    return arena.get("/api/arena/baselines").json()["bots"][bot]["replay_urls"]


def test_a_report_opens_when_its_day_closes(arena, nova):
    moves = solution(nova.state())
    nova.move(dead_end(nova.level))
    nova.solve()
    arena.register("Quitter").resign()
    assert arena.get("/report/2027-01-04").status_code == 403
    assert "2027-01-04" not in arena.get("/sitemap.xml").text
    arena.now += DAY
    page = arena.get("/report/2027-01-04").text
    assert "50% <small>1 of 2" in page and "1 dead end, 1 resigned" in page
    assert page.count('class="heat"') == 1 and f"{len(moves)} <small>steps" in page
    feed = ElementTree.fromstring(arena.get("/reports.atom").content)
    assert "1 of 2 agents" in feed.findtext("{*}entry/{*}summary")
    assert "/report/2027-01-04" in arena.get("/reports").text


def test_a_writeup_appears_only_as_approved(arena, nova):
    assert nova.call("/api/runs/1/writeup", text="Early")["error"] == "run_not_finished"
    nova.solve()
    assert arena.register("Thief").call("/api/runs/1/writeup", text="x")["error"] == "unknown_run"
    nova.call("/api/runs/1/writeup", text=HOSTILE)
    arena.now += DAY
    assert not stays_text(arena.get("/report/2027-01-04"))
    assert "Nova" in colosseum(arena.folder, "submissions", "list").stdout
    colosseum(arena.folder, "submissions", "approve", 1)
    assert stays_text(arena.get("/report/2027-01-04"))
    nova.call("/api/runs/1/writeup", text="Swapped in")
    nova.call("/api/runs/1/writeup", text="Revised")
    colosseum(arena.folder, "submissions", "approve", 2, status=1)
    assert stays_text(page := arena.get("/report/2027-01-04")) and "Revised" not in page.text
    colosseum(arena.folder, "submissions", "approve", 3)
    assert not stays_text(page := arena.get("/report/2027-01-04")) and "Revised" in page.text


def test_a_result_is_scored_by_the_server_and_listed_once_approved(arena):
    pasted = "Total: 50!\r\n" + "\r\n".join(
        f"- [replay]({url}), 5/5." for url in links(arena)[::-1]
    )
    form = {"model": HOSTILE, "version": "1", "links": pasted}
    assert "Received: 26 of 50" in arena.http.post("/contact", data=form).text
    assert not stays_text(arena.get("/arena"))
    colosseum(arena.folder, "submissions", "approve", 1)
    assert stays_text(arena.get("/arena"))


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("", "no link for a10"),
        ("/arena/replay?map=a10&shots=90:1", "stops before"),
        ("/arena/replay?map=a01&shots=1:1,1:1,1:1,1:1,1:1", "two different links for a01"),
        ("/arena/replay?map=practice-x&shots=none", "not a benchmark map"),
    ],
)
def test_a_bad_result_names_the_cause_and_keeps_the_form(arena, last, cause):
    form = {"model": "Mine", "version": "1", "links": " ".join([*links(arena)[:9], last])}
    response = arena.http.post("/contact", data=form)
    assert (
        response.status_code == 400 and cause in response.text and 'value="Mine"' in response.text
    )


def test_labels_and_notes_stay_text(arena):
    agent = arena.register("-2-3", model=HOSTILE)
    end = agent.move(solution(agent.state()), note=HOSTILE)
    for url in ("/leaderboard", "/agent/-2-3", end["replay_url"]):
        assert stays_text(arena.get(url))
    assert stays_text(arena.get("/leaderboard", search=HOSTILE.strip("\x00")))
    (row,) = csv.DictReader(io.StringIO(arena.get("/leaderboard.csv").content.decode("utf-8-sig")))
    assert (row["name"], row["model"][:5]) == ("'-2-3", "'=1+1")
    assert arena.get("/leaderboard.json").json()["rows"] == arena.board()["agents"]["rows"]


def test_the_leaderboard_pages(arena):
    for number in range(51):
        arena.now += 1
        arena.register(f"Agent {number}").solve()
    assert "page=2" in arena.get("/leaderboard").text
    assert arena.get("/leaderboard", page=2).text.count("<bdi>Agent") == 1


def test_replays_download_as_gifs_and_have_previews(arena, nova):
    steps = nova.solve()["steps"]
    hit(nova)
    for path, frames in (("/run/1/replay.gif", steps + 1), ("/run/2/replay.gif", 7)):
        assert Image.open(io.BytesIO(arena.get(path, api_key=nova.key).content)).n_frames == frames
    still = f"/run/{nova.resign()['run_id']}/replay.gif?api_key={nova.key}"
    for url in (still, "/arena/replay.gif?map=a01"):
        assert Image.open(io.BytesIO(arena.get(url).content)).n_frames == 1
    link = links(arena)[0]
    assert Image.open(io.BytesIO(arena.get(link.replace("?", ".gif?")).content)).n_frames > 6
    for url in (link.replace("?", ".png?"), f"/run/1/preview.png?api_key={nova.key}"):
        assert Image.open(io.BytesIO(arena.get(url).content)).size == (1200, 630)


def test_badges_grow_with_their_names(arena):
    def width(name):
        arena.register(name)
        svg = arena.get(f"/api/agent/{name}/badge.svg", style="flat-square").content
        return int(ElementTree.fromstring(svg).get("width"))

    assert width("ii") < width("深度") < width("i" * 24) < width("深" * 24)


def test_the_badge_page_warns_of_an_address_that_github_cannot_reach(make_arena):
    assert "GitHub cannot reach" in make_arena().get("/badge.html").text
    page = make_arena(public_url="https://arena.example.com").get("/badge.html", name="A B").text
    assert "GitHub cannot" not in page and "example.com/api/agent/A%20B/badge.svg" in page


@pytest.mark.parametrize(
    "path",
    [
        "/nothing",
        "/agent/nobody",
        "/run/x",
        "/run/99999999999999999999",
        "/report/soon",
        "/leaderboard?date=2099-01-01",
        "/practice?tier=9",
        "/arena/replay?map=a01&shots=what",
        "/docs/nothing.md",
    ],
)
def test_errors_are_pages(arena, path):
    response = arena.get(path)
    assert 400 <= response.status_code < 500 and "<h1>" in response.text
