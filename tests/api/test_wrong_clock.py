import time
from contextlib import closing

import pytest

from colosseum.clock import add_days
from colosseum.services.admin import housekeeping
from colosseum.services.calendar import PATIENCE
from tests.support.artillery import daily, fire
from tests.support.cli import colosseum
from tests.support.client import DAY, HOUR, MONDAY, NOON, solution
from tests.support.local import LocalArena

YEAR = 365 * DAY


def run_for(arena, seconds):
    """As a server does, with its housekeeping each minute."""
    for _ in range(seconds // 60):
        housekeeping.tidy(arena.core)
        arena.clock += 60
    housekeeping.tidy(arena.core)


def date_of(arena):
    return arena.get("/api/stats").json()["date"]


@pytest.mark.parametrize("at_start", [False, True])
@pytest.mark.parametrize("error", [YEAR, 14 * HOUR, 2 * HOUR, -14 * HOUR, -YEAR])
def test_a_clock_wrong_for_minutes_closes_opens_and_prunes_nothing(make_arena, error, at_start):
    arena = make_arena()
    nova = arena.register("Nova")
    practice = nova.solve(mode="practice", tier=1, seed="a")
    moves = solution(nova.state())
    nova.move(moves[0])
    if at_start:
        nova.client = arena = make_arena(now=NOON + error, settled=False)
    arena.clock = NOON + error
    run_for(arena, 300)
    assert nova.state(mode="practice", date=MONDAY)["error"] == "day_not_closed"
    assert arena.get(f"/report/{MONDAY}").status_code == 403
    won = nova.move(moves[1:])
    assert (won["status"], won["seconds"]) == ("solved", 300)
    meanwhile = nova.state(mode="practice", tier=1, seed="b")

    arena.clock = NOON + 300
    run_for(arena, 60)
    assert (date_of(arena), arena.names(), arena.names(period="month")) == (
        MONDAY,
        ["Nova"],
        ["Nova"],
    )
    assert all(nova.state(run_id=run["run_id"])["ok"] for run in (practice, meanwhile))
    colosseum(arena.folder, "verify")


def test_a_map_shown_early_is_replaced_and_its_runs_leave_the_boards(arena, nova):
    arena.clock += DAY
    early = nova.solve()
    daily(nova)
    unfinished = fire(nova)["state"]
    arena.clock = NOON + 60
    assert (date_of(arena), arena.names(period="all")) == (MONDAY, [])
    for url in (early["replay_url"], unfinished["replay_url"]):
        assert "retired" in arena.get(url).text
    arena.now += DAY
    state = nova.state()
    assert (state["date"], state["remaining_attempts_today"]) == (early["date"], 2)
    assert state["goals"] != early["goals"]
    colosseum(arena.folder, "verify")


def test_a_first_start_with_a_wrong_clock_comes_back_too(tmp_path):
    with closing(LocalArena(tmp_path / "new", now=NOON + YEAR, settled=False)) as arena:
        arena.clock = NOON
        assert arena.register("Nova").solve()["date"] == MONDAY
        run_for(arena, PATIENCE)
        assert arena.names() == ["Nova"] and arena.get("/healthz").is_success


def test_after_downtime_the_new_day_begins_at_once_and_old_ones_soon_close(make_arena):
    nova = make_arena().register("Nova")
    started = nova.move(solution(nova.state())[0])
    nova.client = arena = make_arena(now=NOON + 7 * DAY, settled=False)
    assert arena.register("Vega").solve()["date"] == "2027-01-11"
    run_for(arena, PATIENCE)
    assert nova.state(run_id=started["run_id"])["reason"] == "expired"
    assert arena.get(f"/report/{MONDAY}").is_success and arena.names() == ["Vega"]


def test_a_running_arena_closes_its_day_on_the_hour(make_arena):
    arena = make_arena(now=NOON + 12 * HOUR + 50 * 60)
    run_for(arena, 540)
    assert arena.get(f"/report/{MONDAY}").status_code == 403
    arena.clock += 60
    assert arena.get(f"/report/{MONDAY}").is_success


@pytest.fixture
def real(tmp_path):
    """An arena on the real clock, which commands use."""
    with closing(LocalArena(tmp_path / "real", now=time.time())) as arena:
        yield arena


def leak_answers(arena):
    """Keep the clock a year ahead until that is believed, and note the next days' maps."""
    nova, began = arena.register("Nova"), arena.clock
    days = [add_days(date_of(arena), ahead) for ahead in range(3)]
    nova.solve()
    arena.clock += YEAR
    run_for(arena, PATIENCE)
    leaked = [nova.state(mode="practice", date=day)["grid"] for day in days]
    arena.clock = began
    return dict(zip(days, leaked, strict=True))


def assert_new_maps(arena, leaked):
    vega = arena.register("Vega")
    for day, grid in leaked.items():
        state = vega.state()
        assert state["date"] == day and state["grid"] != grid
        assert vega.solve()["promo"]["standing"] == 1
        arena.now += DAY
    colosseum(arena.folder, "verify")


def test_one_command_ends_a_long_error_and_no_opened_map_is_ranked_again(real):
    leaked = leak_answers(real)
    run_for(real, PATIENCE)
    assert "colosseum reset-date" in real.get("/healthz").json()["message"]
    assert min(leaked) in colosseum(real.folder, "reset-date").stdout
    real.clock = time.time()
    assert real.get("/healthz").is_success
    assert_new_maps(real, leaked)


@pytest.mark.parametrize("reset_first", [False, True])
def test_nor_after_a_restore(real, tmp_path, reset_first):
    colosseum(real.folder, "backup", tmp_path / "before.backup")
    leaked = leak_answers(real)
    real.close()
    if reset_first:
        colosseum(real.folder, "reset-date")
    colosseum(real.folder, "restore", tmp_path / "before.backup")
    with closing(LocalArena(real.folder, now=time.time(), settled=False)) as restored:
        assert_new_maps(restored, leaked)


def test_a_needless_reset_changes_nothing(real):
    real.register("Nova").solve()
    colosseum(real.folder, "reset-date")
    assert real.names() == ["Nova"]


def test_a_command_with_a_wrong_clock_changes_no_date(arena, nova, monkeypatch):
    before = arena.sql("SELECT * FROM facts")
    monkeypatch.setattr(
        "colosseum.services.admin.opening.open_arena.__defaults__", (False, lambda: NOON + YEAR)
    )
    colosseum(arena.folder, "player", "grant", "Nova", 1)
    assert arena.sql("SELECT * FROM facts") == before
