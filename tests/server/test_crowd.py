"""A class behind one address, under default limits."""

import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from colosseum.services.accounts import limits
from colosseum.services.jobs import BackgroundJobs
from tests.support.server import wait_for

CLASS = 200


@pytest.mark.stress
def test_200_players_register_open_maps_and_fetch_pictures(server):
    statuses = Counter()
    http = httpx.Client(base_url=server.url, timeout=120, limits=httpx.Limits(max_connections=None))

    def get(path, **params):
        response = http.get(path, params=params or None)
        statuses[response.status_code] += 1
        return response

    def pupil(number):
        key = get("/api/register", name=f"Pupil {number}").json()["api_key"]
        for tier, seed in ((4, "shared"), (3 if number % 4 == 0 else 2, number)):
            get("/api/state", api_key=key, mode="practice", tier=tier, seed=seed)
        url = get("/api/state", api_key=key, mode="visual").json()["image_url"]
        for _ in range(4):  # 800 in all, which is more than one address gets.
            get(url)

    with http, ThreadPoolExecutor(CLASS) as pool:
        list(pool.map(pupil, range(CLASS)))
    assert statuses == {200: 8 * CLASS}, re.findall("WARNING.*", server.log)
    query = "SELECT sum(count) FROM rate_counts WHERE key LIKE '%new maps%'"
    assert server.sql(query) == [(CLASS + 1,)]  # The shared map was made once.


def test_one_players_flood_is_stopped_and_costs_the_neighbours_nothing(arena, nova):
    def new_map(agent, seed):
        return agent.state(mode="practice", tier=1, seed=seed).get("error")

    errors = Counter(new_map(nova, n) for n in range(limits.MAPS.per_player + 5))
    assert errors == {None: limits.MAPS.per_player, "rate_limited": 5}
    assert new_map(arena.register("Vega"), "another") is None


def test_a_refused_request_spends_nothing(arena, nova):
    nova.resign(mode="visual")
    for path in ("/api/runs/1/image.png?frame=99", "/run/2/replay.gif"):
        assert arena.get(f"{path}{'&' if '?' in path else '?'}api_key={nova.key}").is_client_error
    assert arena.post("/api/register", name="Nova").is_client_error
    assert arena.sql("SELECT sum(count) FROM rate_counts") == [(1,)]  # Nova's registration.


def wait_for_file(path):
    with path.with_suffix(".log").open("a") as log:
        log.write("ran\n")
    while not path.exists():
        time.sleep(0.01)
    return "done"


@pytest.fixture
def jobs(tmp_path):
    running = BackgroundJobs(tmp_path)
    yield running
    (tmp_path / "go").touch()
    running.close()


def test_a_small_job_passes_large_ones_and_equal_jobs_run_once(jobs, tmp_path):
    with ThreadPoolExecutor(10) as pool:
        large = [pool.submit(jobs.run, 5, wait_for_file, tmp_path / "go") for _ in range(10)]
        wait_for((tmp_path / "go.log").exists)
        assert [jobs.run(seconds, abs, -1) for seconds in (0.001, 0.03)] == [1, 1]
        assert not any(job.done() for job in large)
        (tmp_path / "go").touch()
    assert {job.result() for job in large} == {"done"}
    assert (tmp_path / "go.log").read_text() == "ran\n"


def test_ten_players_on_one_map_have_it_proven_once(make_server):
    server = make_server()
    agents = [server.register(f"Agent {n}") for n in range(10)]
    for agent in agents:
        agent.state(mode="practice", tier=6, seed="one")
    server.sql("DELETE FROM proofs")
    server.sql("CREATE TABLE made (puzzle_id)")
    server.sql("CREATE TRIGGER t AFTER INSERT ON proofs BEGIN INSERT INTO made VALUES (1); END")
    with ThreadPoolExecutor(10) as pool:
        assert all(reply["ok"] for reply in pool.map(lambda agent: agent.move("u"), agents))
    assert server.sql("SELECT count(*) FROM made") == [(1,)]


def test_nobody_waits_at_a_dead_page_for_a_slow_map(server):
    nova, page = server.register("Nova"), "/practice?tier=7&seed=slow"
    waiting = server.get(page)
    assert (waiting.status_code, waiting.headers["Refresh"]) == (
        202,
        "1",
    ) and "<progress" in waiting.text
    assert nova.solve(mode="practice", tier=3, seed="meanwhile")["ok"]
    wait_for(lambda: server.get(page).status_code == 200, 90)
    assert nova.state(mode="practice", tier=7, seed="slow")["tier"] == 7
