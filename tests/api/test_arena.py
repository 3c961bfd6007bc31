"""The stateless benchmark."""

import pytest

from colosseum.games.artillery import benchmark

HIT = benchmark.baselines()["solver"][0].shots[0].aim


def test_get_and_post_agree_and_store_nothing(arena):
    before = arena.dump()
    by_get = arena.get("/api/arena/fire", map=" A01", shots="90:0", angle="50.04", power=7).json()
    earlier = [{"angle": 90, "power": 0}]
    assert (
        arena.post("/api/arena/fire", map="a01", shots=earlier, angle=50, power=7).json() == by_get
    )
    state = by_get["state"]
    assert (state["shots_param"], state["shots_remaining"]) == ("90:0,50:7", 3)
    again = arena.get("/api/arena/state", map="a01", shots=state["shots_param"]).json()
    assert again == {"ok": True, **state}
    assert arena.dump() == before


def test_the_baselines_and_their_replays(arena):
    bots = {bot["id"]: bot for bot in arena.get("/api/arena/baselines").json()["bots"]}
    assert (bots["fixed"]["total"], bots["solver"]["total"]) == (0, 50)
    assert 22 <= bots["bracketing"]["total"] <= 28
    for bot in bots.values():
        for score, url in zip(bot["scores"], bot["replay_urls"], strict=True):
            page = arena.get(url).text
            assert f"{score} of 5" in page
            assert page.count('class="arc"') == (6 - score if score else 5)


def test_any_practice_name_is_its_own_map(arena):
    states = [
        arena.get("/api/arena/state", map=f"practice-{t}").json() for t in ("a", "深 &/", "A")
    ]
    assert states[0]["terrain"] == states[2]["terrain"] != states[1]["terrain"]
    assert arena.get(states[1]["replay_url"]).status_code == 200


@pytest.mark.parametrize(
    ("change", "status", "code"),
    [
        ({"map": "a11"}, 404, "unknown_map"),
        ({"map": "practice-" + "x" * 65}, 404, "unknown_map"),
        ({"map": "daily"}, 401, "invalid_api_key"),
        ({"shots": "90:0," * 5}, 400, "map_finished"),
        ({"shots": str(HIT)}, 400, "map_finished"),
        ({"angle": 181}, 400, "invalid_shot"),
        ({"angle": "NaN"}, 400, "invalid_shot"),
        ({"angle": "50,5"}, 400, "invalid_shot"),
        ({"angle": True}, 400, "invalid_shot"),
        ({"power": None}, 400, "invalid_shot"),
        ({"shots": "45;70"}, 400, "invalid_shot"),
        ({"shots": "45,5:70"}, 400, "invalid_shot"),
        ({"shots": "1:1," * 20_000}, 400, "invalid_shot"),
        ({"shots": "[" * 1900}, 400, "invalid_shot"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_shots_are_named(arena, change, status, code):
    response = arena.post("/api/arena/fire", **{"map": "a01", "angle": 50, "power": 72} | change)
    assert (response.status_code, response.json()["error"]) == (status, code)
    assert len(response.text) < 400
