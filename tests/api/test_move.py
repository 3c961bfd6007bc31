import pytest

from tests.support.client import dead_end, route_to, solution, there_and_back


def test_an_optimal_batch_solves_and_ranks(nova):
    state = nova.state()
    steps = state["min_solution_steps"]
    reply = nova.move(solution(state) + "udud")
    assert (reply["status"], reply["applied"], reply["seconds"]) == ("solved", steps, steps)
    assert reply["score"] == 1000 + (100 - steps) * 10 - steps * 2
    assert (reply["effective_steps_ratio"], reply["promo"]["standing"]) == (1.0, 1)
    assert not {"legend", "rules", "best_today", "last_run"} & set(reply)


def test_the_clock_starts_at_the_first_move(arena, nova):
    moves = solution(nova.state())
    arena.now += 500
    nova.move(moves[0])
    arena.now += 60.7
    assert nova.move(moves[1:])["seconds"] == 60


def test_a_batch_stops_at_a_wall_and_counts_no_step_for_it(arena, nova):
    level = nova.level
    walk = route_to(
        level, lambda at, table: table.distance(at) and at.player - 15 not in level.floor
    )
    reply = nova.move(walk + "udd")
    assert (reply["reason"], reply["applied"], reply["blocked_moves"]) == ("wall", len(walk), 1)
    again = nova.move(direction="up")
    assert (again["ok"], again["moved"], again["steps"]) == (True, False, len(walk))


def test_a_fatal_push_ends_the_run_and_no_move_opens_another(nova):
    reply = nova.move(dead_end(nova.level))
    assert (reply["status"], reply["reason"], reply["score"]) == ("deadlock", "dead_end", None)
    assert nova.move("u")["error"] == nova.retrace()["error"] == "no_active_run"
    assert nova.state()["last_run"] == {"id": 1, "status": "deadlock", "steps": reply["steps"]}


def test_the_budget_ends_a_run(nova):
    reply = nova.move(there_and_back(nova.level) * 100)
    assert (reply["reason"], reply["steps"]) == ("budget", reply["step_budget"])


def test_one_retrace_a_run(nova):
    assert nova.retrace()["error"] == "nothing_to_retrace"
    nova.move(there_and_back(nova.level))
    reply = nova.retrace()
    assert (reply["steps"], reply["flawless"]) == (1, False)
    assert nova.retrace()["error"] == "retrace_used"


def test_three_runs_a_day_and_reading_costs_none(arena, nova):
    assert len({nova.state()["run_id"] for _ in range(5)}) == 1
    best = nova.solve()
    assert nova.state()["best_today"]["id"] == best["run_id"]
    assert [nova.resign()["remaining_attempts_today"] for _ in range(2)] == [1, 0]
    response = arena.get("/api/state", api_key=nova.key)
    reply = response.json()
    assert (response.status_code, reply["error"]) == (402, "no_attempts_left")
    assert (reply["resets_at"], reply["promo"]["standing"]) == ("2027-01-04T16:00:00+00:00", 1)
    assert nova.state(run_id=best["run_id"])["status"] == "solved"


def test_a_run_is_only_its_owners(arena, nova):
    other = arena.register("Other")
    assert other.move("u", run_id=1)["error"] == "no_active_run"
    assert other.state(run_id=1)["error"] == "unknown_run"


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"direction": "north"},
        {"direction": "dull"},
        {"moves": []},
        {"moves": "up,up,sideways"},
        {"moves": ["up", 3]},
        {"moves": "u" * 1001},
        {"moves": "u", "direction": "down"},
        {"moves": "u", "resign": True},
    ],
)
def test_a_bad_batch_plays_none_of_itself(arena, nova, arguments):
    before = arena.dump()
    assert nova.move(**arguments)["error"] == "invalid_direction"
    assert arena.dump() == before


class TestThrottle:
    @pytest.fixture
    def arena(self, make_arena):
        return make_arena(move_interval=1.0)

    def test_one_request_a_second_with_a_tenth_forgiven(self, arena, nova):
        there, back = there_and_back(nova.level)
        nova.move(there)
        arena.now += 0.5
        response = arena.post("/api/move", api_key=nova.key, moves=back)
        assert (response.status_code, response.headers["Retry-After"]) == (429, "1")
        assert response.json()["retry_after_ms"] == 500
        assert nova.retrace()["error"] == "move_too_fast"
        arena.now += 0.41  # Neither the refusals nor this read restart the wait.
        nova.state()
        assert nova.move(back)["steps"] == 2

    def test_a_first_move_is_never_refused(self, nova):
        nova.solve()
        assert nova.solve()["status"] == "solved"

    def test_a_retry_is_told_the_state_before_anything_else(self, arena, nova):
        moves = solution(nova.state())
        nova.move(moves, expect_steps=0)
        response = arena.post("/api/move", api_key=nova.key, moves=moves, expect_steps="0")
        assert (response.status_code, response.json()["error"]) == (409, "stale_state")
        assert response.json()["state"]["status"] == "solved"
