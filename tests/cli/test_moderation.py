import time

import pytest

from tests.support.artillery import hit
from tests.support.cli import colosseum
from tests.support.client import DAY
from tests.support.person import Person


@pytest.fixture
def do(arena):
    """Runs a command, and checks that the boards still follow from the runs."""

    def run(*arguments, **checks):
        result = colosseum(arena.folder, *arguments, **checks)
        colosseum(arena.folder, "verify")
        return result.output

    return run


@pytest.fixture
def vega(arena, nova):
    """In second place, behind Nova."""
    nova.solve()
    hit(nova)
    agent = arena.register("Vega")
    agent.solve(detours=1)
    return agent


def badge(arena, name):
    return arena.get(f"/api/agent/{name}/badge.json").json()["message"]


@pytest.mark.parametrize(("verb", "can_play"), [("hide", True), ("ban", False)])
def test_hiding_and_banning_show_everywhere_at_once_and_can_be_undone(
    arena, nova, vega, do, verb, can_play
):
    arena.now += DAY
    assert "2 of 2" in arena.get("/reports").text
    do("player", verb, "nova", "--reason", "a test")
    assert (arena.names(period="all"), arena.names(mode="artillery", period="month")) == (
        ["Vega"],
        [],
    )
    assert (badge(arena, "Vega")[:2], badge(arena, "Nova")) == ("#1", "unknown agent")
    assert [arena.get(path).status_code for path in ("/agent/Nova", "/run/1")] == [404, 403]
    assert "1 of 1" in arena.get("/reports").text
    assert nova.state()["ok"] == can_play
    do("player", "reinstate", "Nova")
    assert arena.names(date="2027-01-04") == ["Nova", "Vega"]
    assert "a test" in do("audit") and "active" in do("player", "show", "Nova")


def test_renaming_and_deleting(arena, nova, vega, do):
    assert "taken" in do("player", "rename", "Nova", "VEGA", status=1)
    do("player", "rename", "Nova", "Stella")
    assert arena.names() == ["Stella", "Vega"] and nova.state()["ok"]
    do("player", "delete", "Stella", stdin="n\n", status=1)
    do("player", "delete", "Stella", "--yes")
    assert arena.board()["agents"]["played"] == 1 and nova.state()["error"] == "invalid_api_key"
    assert arena.sql("SELECT count(*) FROM runs") == [(1,)] and arena.register("Stella")
    assert do("audit").count("(player 1)") == 2  # The refused acts left no line.


def test_a_voided_run_gives_way_to_the_next_best(arena, nova, vega, do):
    nova.solve(detours=2)
    do("void", 1)
    assert arena.names() == ["Vega", "Nova"] and "voided" in arena.get("/agent/Nova").text
    do("void", 1, "--undo")
    assert arena.names() == ["Nova", "Vega"]


def test_an_agent_withdraws_its_own_run_and_gets_no_attempt_back(arena, nova, vega, do):
    assert vega.call("/api/runs/1/withdraw")["error"] == "unknown_run"
    assert nova.call("/api/runs/1/withdraw")["ok"]
    assert arena.names() == ["Vega"] and "withdrawn" in arena.get("/agent/Nova").text
    assert (nova.state()["remaining_attempts_today"], nova.state()["best_today"]) == (1, None)
    assert "withdrew" in do("audit") and "is withdrawn" in do("void", 1, status=1)


def test_keys_can_be_rotated_and_reset(arena, nova, do):
    for new_key in (
        lambda: nova.call("/api/key/rotate")["api_key"],
        lambda: do("player", "reset-key", "Nova"),
    ):
        key = new_key().strip()
        assert nova.state()["error"] == "invalid_api_key"
        nova.key = key
        assert nova.state()["run_id"] == 1 and key not in do("audit")
    Person(arena, "Ada")
    code = do("player", "reset-key", "Ada")
    assert "<bdi>Ada" in Person(arena).http.post("/me", data={"code": code}).text


def test_sponsorship_adds_daily_runs_only(arena, nova, do):
    arena.now = max(time.time(), arena.now) + 400 * DAY  # Ahead of the command's real clock.
    nova.state()
    do("player", "grant", "Nova", 2, "--days", 2)
    assert nova.state()["remaining_attempts_today"] == 4
    assert nova.state(mode="visual")["remaining_attempts_today"] == 2


def test_invite_only_and_closed_registration(make_arena, nova, do):
    arena = make_arena(registration="invite")
    code = do("invite", "--uses", 2).strip()
    assert arena.post("/api/register", name="Vega").json()["error"] == "invalid_invite"
    assert "invite-only" in Person(arena).open().send(moves="u").text
    assert arena.post("/api/register", name="Nova", invite=code).json()["error"] == "name_taken"
    arena.register("Vega", invite=code.upper())
    assert Person(arena).http.post("/me", data={"name": "Ada", "invite": code}).is_success
    assert arena.post("/api/register", name="Third", invite=code).status_code == 403

    nova.client = closed = make_arena(registration="closed")
    assert closed.post("/api/register", name="Late").json()["error"] == "registration_closed"
    assert nova.solve()["promo"]["standing"] == 1


def test_invite_refuses_an_option_that_it_would_ignore(arena):
    colosseum(arena.folder, "invite", "--names=-", stdin="Red\n")
    misplaced = colosseum(arena.folder, "invite", "--event=cup", "revoke", "Red", status=2)
    assert "after `revoke`" in misplaced.stderr
    colosseum(arena.folder, "invite", "--names=-", "--count=3", stdin="Blue\n", status=2)
    listed = colosseum(arena.folder, "invite", "list").stdout
    assert "Red" in listed and "revoked" not in listed and "Blue" not in listed
