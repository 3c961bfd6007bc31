"""Until a day closes, nothing gives away its visual map, its solutions or any physics."""

import re

from colosseum.games.artillery.physics import BASE
from colosseum.games.sokoban.board import Level
from colosseum.web.sokoban import scenes
from tests.support.artillery import physics_of
from tests.support.client import DAY, ROOT
from tests.support.person import Person
from tests.support.walk import everything


def giveaways(arena):
    """The forms in which the visual map or a solution could leak."""
    visual = arena.layout(2)
    level = Level.from_grid(visual["grid"])
    elsewhere = "".join(arena.layout(1)["grid"]) + (ROOT / "docs/API.md").read_text()
    rows = [row for row in visual["grid"] if set(row) & set("BGT") and row not in elsewhere]
    blocks = ",".join(f'{{"x":{cell % 15},"y":{cell // 15}}}' for cell in level.start.boxes)
    solutions = [visual["solution"], arena.layout(1)["solution"]]
    return [*rows, scenes.scenery(level).floor, blocks, "the grid is secret", *solutions]


def test_no_route_gives_away_the_visual_map_or_a_solution_until_the_day_closes(
    make_arena, nova, ends
):
    arena = make_arena(rate_limits=False)
    secrets = giveaways(arena)

    def leaks():
        return {
            (url, s) for url, text in everything(arena, nova, ends) for s in secrets if s in text
        }

    assert leaks() == set()
    arena.now += DAY
    assert {secret for _, secret in leaks()} == set(secrets)  # So the search can find each one.


def test_no_reply_page_or_script_states_the_physics(make_arena, nova, ends):
    arena = make_arena(rate_limits=False)
    arena.now += DAY
    constants = [*BASE, *physics_of(arena, ends["artillery"]["run_id"])]
    # Five significant digits, rounded or cut off: fewer turn up by chance among coordinates.
    forms = {form for value in constants for form in (f"{value:#.5g}", f"{value:.6f}"[:6])}
    pattern = re.compile(r"(?<![\d.])(" + "|".join(map(re.escape, forms)) + ")")
    assert pattern.search(str(constants))
    assert [
        (url, hit[0])
        for url, text in everything(arena, nova, ends)
        if (hit := pattern.search(text))
    ] == []


def test_a_ranked_run_is_sealed_to_all_but_its_owner_and_its_link(arena, nova, ends):
    stranger = arena.register("Stranger")
    token = ends["daily"]["replay_url"].partition("token=")[2]
    paths = [
        "/run/1",
        "/api/runs/1",
        "/api/runs/1/image.png",
        "/run/1/replay.gif",
        "/run/1/preview.png",
    ]
    for path in paths:
        for wrong in ({}, {"api_key": stranger.key}, {"token": "é"}, {"token": token[:-1]}):
            assert arena.get(path, **wrong).status_code == 403
        assert (
            arena.get(path, token=token).is_success and arena.get(path, api_key=nova.key).is_success
        )
    assert arena.get("/api/runs/2", token=token).json()["error"] == "sealed"
    assert "analysis" not in arena.get("/api/runs/1", token=token).json()

    visual = arena.get("/api/runs/2", api_key=nova.key).json()
    assert not {"map", "actions", "notes", "analysis"} & set(visual)
    assert arena.get(visual["frames"][-1]).headers["Content-Type"] == "image/png"
    assert arena.get("/run/2/replay.gif", api_key=nova.key).status_code == 403

    arena.now += DAY
    assert all(arena.get(path).is_success for path in paths)
    assert arena.get("/api/runs/2").json()["analysis"]["distances"]


def test_nothing_shown_to_a_person_carries_a_token(arena):
    ada = Person(arena, "Ada")
    pages = [ada.solve(), ada.fire(), ada.hit(), ada.http.get("/api/human/state")]
    pages += [ada.http.get(path) for path in ("/play", "/arena/daily", "/run/1", "/run/2")]
    assert all(page.is_success and "token=" not in page.text for page in pages)
    for path in ("/run/1", "/run/1/replay.gif", "/run/1/preview.png"):
        assert (ada.http.get(path).status_code, arena.get(path).status_code) == (200, 403)


def test_an_agents_token_link_says_what_it_gives_away(arena, nova):
    won = nova.solve()
    assert "gives away" in won["replay_note"] and "gives away" in arena.get(won["replay_url"]).text
