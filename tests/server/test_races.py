"""32 parallel requests on one key, against two workers."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.client import solution


def at_once(action, times=32):
    with ThreadPoolExecutor(32) as pool:
        return list(pool.map(lambda _: action(), range(times)))


def errors(replies):
    return Counter(reply.get("error") for reply in replies)


def test_never_a_fourth_run(shared_server):
    agent = shared_server.register("Racer runs")
    replies = at_once(agent.resign, 96)
    assert errors(replies) == {None: 3, "no_active_run": 93}
    query = "SELECT attempt FROM runs WHERE player_id = ? ORDER BY id"
    assert shared_server.sql(query, agent.registration["agent"]["id"]) == [(1,), (2,), (3,)]


def test_never_a_second_retrace(shared_server):
    agent = shared_server.register("Racer retraces")
    agent.move(solution(agent.state())[:5])
    assert errors(at_once(agent.retrace)) == {None: 1, "retrace_used": 31}
    assert agent.state()["steps"] == 4


def test_a_repeated_move_lands_once(shared_server):
    agent = shared_server.register("Racer repeats")
    for steps, move in enumerate(solution(agent.state())[:4]):
        replies = at_once(lambda m=move, s=steps: agent.move(m, expect_steps=s))
        assert errors(replies) == {None: 1, "stale_state": 31}


def test_no_move_is_lost(shared_server):
    agent = shared_server.register("Racer counts")
    level = agent.level
    for done, position in enumerate(level.trail(moves := solution(agent.state()))):  # noqa: B007
        if blocked := [move for move in "udlr" if level.step(position, move) is None]:
            break
    if done:
        agent.move(moves[:done])
    counts = [reply["blocked_moves"] for reply in at_once(lambda: agent.move(blocked[0]), 128)]
    assert sorted(counts) == list(range(1, 129))


def test_a_name_goes_to_one_agent(shared_server):
    replies = at_once(lambda: shared_server.post("/api/register", name="Racer name").json())
    assert errors(replies) == {None: 1, "name_taken": 31}


def test_the_throttle_holds_across_workers(make_server):
    agent = make_server(move_interval=60).register("Nova")
    replies = at_once(lambda move=solution(agent.state())[0]: agent.move(move))  # noqa: B008
    assert errors(replies) == {None: 1, "move_too_fast": 31}
