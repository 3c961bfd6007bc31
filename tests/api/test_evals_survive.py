"""An evaluation outlives its server."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.support.cli import colosseum
from tests.support.client import solution
from tests.support.evaluations import Taker
from tests.support.server import wait_for


def test_kill_9_in_the_middle_of_an_evaluation_loses_nothing(make_server):
    server = make_server()
    taker, answered = Taker(server.register("Nova")), {}
    last = taker.state(map_number=24)
    half_played = taker.move(solution(last)[:5])

    def play_step_by_step():
        with suppress(httpx.TransportError):
            for number in range(1, 24):
                for move in solution(taker.state(map_number=number)):
                    answered[number] = taker.move(move)["steps"]

    with ThreadPoolExecutor() as pool:
        playing = pool.submit(play_step_by_step)
        wait_for(lambda: len(answered) >= 6 or playing.done())
        os.killpg(server.process.pid, signal.SIGKILL)
        playing.result()

    taker.client = server = make_server()
    assert taker.status()["status"] == "playing" and 5 <= taker.status()["solved"] < 23
    for number, steps in answered.items():  # A move may be stored and its answer lost.
        assert taker.state(map_number=number)["steps"] in (steps, steps + 1)
    resumed = taker.state(map_number=24)
    assert (resumed["grid"], resumed["steps"]) == (half_played["grid"], 5)

    while (state := taker.state())["ok"]:
        assert taker.move(solution(state))["status"] == "solved"
    (row,) = server.board(mode="eval")["agents"]["rows"]
    assert (row["name"], row["score"], row["perfect"], row["tries"]) == ("Nova", 100, 24, 1)
    colosseum(server.folder, "verify")
