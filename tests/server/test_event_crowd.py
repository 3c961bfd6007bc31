import csv
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.support.cli import colosseum
from tests.support.client import solution
from tests.support.evaluations import Taker
from tests.support.server import wait_for


def test_kill_9_in_the_middle_of_an_event_loses_nothing(make_server):
    server = make_server(now=time.time() + 60)
    colosseum(server.folder, "event", "create", "cup", "--ends=+1h", "--tiers=1", "--maps=5")
    agents = [server.register(f"Team {number}") for number in range(6)]
    takers = [Taker(agent, event="cup") for agent in agents]
    acknowledged = []

    def play_on(taker):
        with suppress(httpx.TransportError):
            while (state := taker.state())["ok"]:
                acknowledged.append(taker.move(solution(state))["run_id"])

    with ThreadPoolExecutor(len(takers)) as pool:
        playing = pool.map(play_on, takers)
        wait_for(lambda: len(acknowledged) >= 6)
        os.killpg(server.process.pid, signal.SIGKILL)
        list(playing)
    assert len(acknowledged) < 30
    scored = {run for (run,) in server.sql("SELECT run_id FROM episodes WHERE score = 100")}
    assert set(acknowledged) <= scored

    server = make_server(now=time.time() + 60)
    for taker in takers:
        taker.client = server
        play_on(taker)
    assert [row["score"] for row in server.get("/api/events/cup").json()["rows"]] == [100] * 6
    assert len(set(acknowledged)) == len(acknowledged)
    colosseum(server.folder, "verify")


def test_refusals_in_a_rush_spoil_no_other_entry_and_spend_no_code(make_server):
    server = make_server(now=time.time() + 60)
    codes = {}
    for name in ("cup", "other"):
        terms = "--ends=+1h", "--tiers=1", "--maps=1", "--invite-only"
        colosseum(server.folder, "event", "create", name, *terms)
        teams = "\n".join(f"{name} {number}" for number in range(10))
        made = colosseum(server.folder, "invite", f"--event={name}", "--names=-", stdin=teams)
        codes[name] = list(csv.DictReader(made.stdout.lstrip("\ufeff").splitlines()))
    mixed = [row["code"] for pair in zip(*codes.values(), strict=True) for row in pair]
    agents = [server.register(f"Team {number}") for number in range(20)]

    def enter(agent, code):
        return agent.call("/api/evals", event="cup", invite=code).get("error")

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(enter, agents, mixed)) == [None, "invalid_invite"] * 10
    assert server.sql("SELECT sum(uses_left) FROM invites") == [(10,)]
