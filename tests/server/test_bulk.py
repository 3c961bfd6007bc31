from concurrent.futures import ThreadPoolExecutor

from colosseum.services.jobs import MOST_WORKING, BackgroundJobs
from tests.support.server import wait_for


def test_a_move_passes_a_crowd_that_is_starting_evaluations(arena, nova):
    jobs = arena.core.jobs = BackgroundJobs(arena.folder)
    jobs.ahead = lambda work: None
    nova.solve()  # Loads the proof.
    crowd = [arena.register(f"agent-{n}") for n in range(MOST_WORKING + 1)]
    with ThreadPoolExecutor(len(crowd)) as threads:
        with jobs.turn("bulk write"):
            starts = [threads.submit(arena.post, "/api/evals", api_key=a.key) for a in crowd]
            wait_for(lambda: len(jobs._waiting_threads) > len(crowd))
            assert nova.solve()["status"] == "solved"
            assert not any(start.done() for start in starts)
        assert all(start.result().is_success for start in starts)
