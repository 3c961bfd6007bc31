from xml.etree import ElementTree

import pytest

from tests.support.client import DAY, solution, there_and_back


def test_rank_goes_by_steps_then_flawless_then_score_then_finish(arena):
    agents = {n: arena.register(n) for n in ("Long", "Retraced", "Slow", "First", "Second", "Lost")}
    arena.register("Idle")
    moves = solution(agents["Long"].state())
    agents["Long"].solve(detours=1)
    agents["Retraced"].move(there_and_back(agents["Retraced"].level)[0])
    agents["Retraced"].retrace()
    agents["Retraced"].move(moves)
    agents["Slow"].move(moves[0])
    arena.now += 50
    agents["Slow"].move(moves[1:])
    agents["Second"].solve(detours=2)
    for name in ("First", "Second"):
        arena.now += 1
        agents[name].solve()
    agents["Lost"].resign()

    side = arena.board(key=agents["Slow"].key)["agents"]
    assert [row["name"] for row in side["rows"]] == ["First", "Second", "Slow", "Retraced", "Long"]
    assert (side["total"], side["played"], side["mine"]["rank"]) == (5, 6, 3)
    assert side["rows"][1]["attempt"] == 2
    assert [row["rank"] for row in arena.board(limit=2, offset=3)["agents"]["rows"]] == [4, 5]
    assert arena.get("/api/stats").json()["today"]["daily"]["agents"] == {"total": 5, "played": 6}


def test_board_profile_promo_and_badge_agree(arena):
    arena.register("Ahead").solve()
    promo = arena.register("深度 Seek").solve(detours=1)["promo"]
    assert promo["standing"] == 2
    assert "#2" in arena.get(promo["profile_url"]).text
    assert "#2 30d" in arena.get(promo["badge_url"]).text
    assert "深度 Seek" in arena.get(promo["board_url"]).text


def test_standings_add_up_days_and_the_month_moves_on(arena):
    early, steady = arena.register("Early"), arena.register("Steady")
    early.solve()
    first = steady.solve(detours=1)
    arena.now += 29 * DAY
    steady.solve()
    expected = round(100 + 100 * first["min_solution_steps"] / first["steps"], 2)
    rows = arena.board(period="month")["agents"]["rows"]
    assert [(r["name"], r["points"], r["days"]) for r in rows] == [
        ("Steady", expected, 2),
        ("Early", 100, 1),
    ]
    arena.now += DAY
    assert [row["points"] for row in arena.board(period="30d")["agents"]["rows"]] == [100]
    assert arena.names(period="all") == ["Steady", "Early"]
    assert arena.names(date="2027-01-04") == ["Early", "Steady"]


def test_equal_points_share_a_rank(arena):
    for name, detours in (("A1", 0), ("B1", 0), ("C1", 1)):
        arena.register(name).solve(detours)
    assert [row["rank"] for row in arena.board(period="all")["agents"]["rows"]] == [1, 1, 3]


def test_filters_keep_the_overall_rank(arena):
    arena.register("Bot", harness="solver", country_code="FR").solve()
    arena.register("Thinker", harness="model").solve(detours=1)
    (row,) = arena.board(harness="MODEL")["agents"]["rows"]
    assert (row["name"], row["rank"]) == ("Thinker", 2)
    assert arena.names(country_code="fr") == ["Bot"]
    assert (arena.names(search="THINK"), arena.names(search="%")) == (["Thinker"], [])


@pytest.mark.parametrize(
    ("date", "code"),
    [("2027-01-05", "future_date"), ("2027-02-30", "invalid_date"), ("4/1/2027", "invalid_date")],
)
def test_bad_dates(arena, date, code):
    assert arena.board(date=date)["error"] == code


def test_a_badge_is_always_an_svg_and_revalidates(arena, nova):
    for path in ("Nova/badge.svg", "%3Cnobody%3E/badge.svg", "Nova/badge.svg?mode=chess"):
        response = arena.get(f"/api/agent/{path}")
        assert response.headers["Cache-Control"] == "no-cache, max-age=0"
        assert ElementTree.fromstring(response.content).tag.endswith("svg")
    url = "/api/agent/nova/badge.svg"
    known = {"If-None-Match": arena.get(url).headers["ETag"]}
    assert arena.http.get(url, headers=known).status_code == 304
    nova.solve()
    assert "1.00× optimal" in arena.http.get(url, headers=known).text
    arena.now += DAY
    assert arena.get("/api/agent/nova/badge.json").json()["message"].startswith("#1 30d")
