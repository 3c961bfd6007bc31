import re

import pytest

from tests.support.client import DAY, dead_end, level_of, solution, there_and_back
from tests.support.person import Person


def test_a_visit_stores_nothing(arena):
    before = arena.dump()
    for path in ("/", "/play", "/arena/daily", "/me", "/practice", "/play/look?x=7&y=7"):
        response = arena.get(path)
        assert response.is_success and "set-cookie" not in response.headers
    assert arena.dump() == before


def test_a_solve_shows_rank_streak_and_agents_beaten_and_a_name_puts_it_on_the_board(arena):
    arena.register("Equal").solve()
    arena.register("Slower").solve(detours=1)
    arena.register("Quitter").resign()
    person = Person(arena)
    page = person.solve().text
    assert "You beat <bdi>Slower</bdi> and 1 more" in page and "beat 2 of 3 agents" in page
    assert arena.board()["humans"] == {"total": 0, "played": 1, "rows": [], "mine": None}
    person.http.post("/me", data={"name": "Ada", "country_code": "GB"})
    assert person.http.get("/api/daily/board").json()["humans"]["mine"]["name"] == "Ada"
    arena.now += DAY
    assert "streak 2" in person.solve().text


def test_people_are_not_throttled_and_their_cookie_is_no_api_key(make_arena):
    arena = make_arena(move_interval=60)
    person = Person(arena).open()
    assert {person.send(moves=m).headers["X-Outcome"] for m in solution(person.state())} == {
        "landed"
    }
    assert arena.get("/api/state", api_key=person.http.cookies["colosseum"]).status_code == 401


def test_a_repeated_first_request_spends_no_second_attempt(arena):
    person = Person(arena, "Ada").open()
    first = person.fields() | {"moves": dead_end(level_of(person.state()))}
    assert "no sequence of moves wins" in person.send(**first).text
    assert person.send(**first).headers["X-Outcome"] == "stale"
    assert person.state()["remaining_attempts_today"] == 2


def test_a_page_left_open_overnight_moves_nothing(arena):
    person = Person(arena, "Ada").open()
    arena.now += DAY
    assert person.send(moves="u").headers["X-Outcome"] == "refused"
    assert arena.sql("SELECT * FROM runs") == []


def test_undo_is_free_in_practice_only_and_survives_a_loss(arena, nova):
    person = Person(arena).open()
    person.send(moves=there_and_back(level_of(person.state())))
    assert person.send(command="undo").headers["X-Outcome"] == "refused"

    fatal = dead_end(level_of(nova.state(mode="practice", tier=3, seed="x")))
    assert "Dead end" in person.open("/practice?tier=3&seed=x").send(moves=fatal).text
    for left in reversed(range(len(fatal))):
        assert f'id="steps">{left}<' in person.send(command="undo").text


def test_a_recovery_code_carries_the_player_however_it_is_typed(arena):
    Person(arena, "Ada").solve()
    code = re.search(r"<pre>([\w-]+)</pre>", Person(arena, "Bea").http.get("/me").text)[1]
    other = Person(arena)
    assert other.http.post("/me", data={"code": "AAAAA"}).status_code == 400
    typed = code.lower().replace("-", " ").replace("0", "o")
    assert "<bdi>Bea</bdi>" in other.http.post("/me", data={"code": typed}).text


def test_a_refused_name_leaves_no_player(arena, nova):
    response = Person(arena).http.post("/me", data={"name": "nova"})
    assert response.status_code == 400 and "is taken" in response.text
    assert arena.get("/api/stats").json()["humans"] == 0


def test_the_daily_shot_is_its_own_board_until_map_2(arena):
    person = Person(arena, "Ada")
    person.fire()
    assert "⬛🎯 4/5 · streak 1" in person.hit().text
    assert arena.board(mode="artillery")["humans"]["played"] == 0
    person.hit()
    points = [
        arena.board(mode=mode)["humans"]["rows"][0]["points"] for mode in ("shot", "artillery")
    ]
    assert points == [4, 9]


@pytest.mark.parametrize("path", ["/play/act", "/play/again", "/arena/daily", "/me", "/contact"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Origin": "http://localhost"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
    ],
)
def test_cross_site_posts_are_refused(arena, path, headers):
    response = arena.http.post(path, data={"name": "Eve", "moves": "u"}, headers=headers)
    assert response.status_code == 403 and arena.sql("SELECT * FROM players") == []
