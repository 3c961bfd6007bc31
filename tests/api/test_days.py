from datetime import datetime

from colosseum.services.admin import housekeeping
from colosseum.services.admin.opening import open_arena
from tests.support.cli import colosseum
from tests.support.client import DAY, HOUR, moment, solution
from tests.support.local import LocalArena

MIDNIGHT = moment("2027-01-05 00:00")


def test_the_tier_follows_the_weekday_and_each_day_has_its_own_map(arena, nova):
    states = []
    for _ in range(7):
        states.append(nova.state())
        arena.now += DAY
    assert [state["tier"] for state in states] == [3, 3, 3, 4, 4, 4, 5]
    assert len({tuple(state["grid"]) for state in states}) == 7


def test_another_secret_gives_another_map(nova, tmp_path):
    other = LocalArena(tmp_path / "other")
    assert other.register("Nova").state()["grid"] != nova.state()["grid"]
    other.close()


def test_tomorrows_map_is_made_ahead(arena):
    housekeeping.tidy(arena.core)
    assert arena.sql("SELECT 1 FROM puzzles WHERE key = 'daily/2027-01-05'")


def test_an_unstarted_run_lapses_at_midnight(arena, nova):
    arena.now = MIDNIGHT
    assert nova.move("u")["error"] == "no_active_run"
    state = nova.state()
    assert (state["date"], state["remaining_attempts_today"]) == ("2027-01-05", 2)
    assert arena.board(date="2027-01-04")["agents"]["played"] == 0


def test_a_started_run_has_one_more_hour(arena, nova):
    late = arena.register("Late")
    moves = solution(nova.state())
    for agent in (nova, late):
        agent.move(moves[0])
    arena.now = MIDNIGHT + HOUR - 0.5
    assert nova.state()["date"] == "2027-01-04"
    assert nova.move(moves[1:])["status"] == "solved"
    arena.now += 0.5
    assert late.move(moves[1:])["error"] == "no_active_run"
    expired = late.state(run_id=2)
    assert (expired["status"], expired["reason"]) == ("failed", "expired")
    assert (arena.names(date="2027-01-04"), arena.names()) == (["Nova"], [])


def test_a_clock_stepped_back_reopens_no_day(arena, nova):
    arena.now = MIDNIGHT + 2 * HOUR
    nova.state()
    arena.clock -= DAY
    assert nova.solve()["date"] == "2027-01-05"


def test_an_unset_zone_is_the_recorded_one(make_arena):
    evening = datetime.fromisoformat("2027-01-04 20:00-08:00").timestamp()
    make_arena(now=evening - 15 * HOUR, timezone="America/Los_Angeles")
    stats = make_arena(now=evening).get("/api/stats").json()
    assert (stats["date"], stats["timezone"]) == ("2027-01-04", "America/Los_Angeles")
    stats = make_arena(now=evening, timezone="Asia/Shanghai").get("/api/stats").json()
    assert (stats["date"], stats["timezone"]) == ("2027-01-05", "Asia/Shanghai")


def test_a_zone_moved_west_reopens_no_day(make_arena):
    before = make_arena(now=MIDNIGHT + 2 * HOUR)
    assert before.register("Nova").state()["date"] == "2027-01-05"
    after = make_arena(now=before.now, timezone="America/Los_Angeles")
    assert after.register("Vega").solve()["date"] == "2027-01-05"


def test_days_follow_daylight_saving(make_arena):
    start = datetime.fromisoformat("2027-03-14 00:00-05:00").timestamp()
    arena = make_arena(now=start, timezone="America/New_York")
    assert arena.get("/api/stats").json()["resets_at"] == "2027-03-15T04:00:00+00:00"
    arena.now += 23 * HOUR - 1
    assert arena.board()["date"] == "2027-03-14"
    arena.now += 1
    assert arena.board()["date"] == "2027-03-15"


def test_a_week_of_downtime(make_arena):
    before = make_arena()
    nova = before.register("Nova")
    nova.solve()
    started = nova.move(solution(nova.state())[0])
    nova.client = after = make_arena(now=before.now + 7 * DAY)
    assert nova.state(run_id=started["run_id"])["reason"] == "expired"
    assert nova.state()["date"] == "2027-01-11"
    assert (after.names(), after.names(period="month")) == ([], ["Nova"])


def test_a_command_follows_the_servers_zone_and_not_its_own_shells(make_arena, monkeypatch):
    afternoon = datetime.fromisoformat("2027-01-04 13:00-05:00").timestamp()  # Tuesday in Shanghai.
    arena = make_arena(now=afternoon, timezone="America/New_York")
    nova = arena.register("Nova")
    monkeypatch.setattr(open_arena, "__defaults__", (False, lambda: afternoon))
    colosseum(arena.folder, "player", "grant", "Nova", 1)
    arena.now += 2
    assert (nova.state()["date"], nova.state()["remaining_attempts_today"]) == ("2027-01-04", 3)


def test_yesterdays_win_is_not_todays_best(arena, nova):
    nova.solve()
    nova.move(solution(nova.state())[0])
    arena.now = MIDNIGHT + 600
    assert (nova.state()["date"], nova.state()["best_today"]) == ("2027-01-04", None)
