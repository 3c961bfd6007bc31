import fcntl
import json
import os
import random
import resource
import signal
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from colosseum.services.accounts.keys import digest
from tests.support.cli import colosseum
from tests.support.client import HOUR, moment, solution
from tests.support.load import Crowd
from tests.support.server import Server, wait_for


def progress(crowd, count=30):
    goal = crowd.acknowledged + count
    wait_for(lambda: crowd.acknowledged >= goal)


def assert_nothing_lost(server, crowd):
    assert {digest(key) for key in crowd.keys} <= {
        h for (h,) in server.sql("SELECT key_hash FROM players")
    }
    stored = dict(server.sql("SELECT id, steps FROM runs"))
    # One more is a move that was committed as its reply was cut off.
    assert crowd.steps and all(stored[run] - steps in (0, 1) for run, steps in crowd.steps.items())
    assert 500 not in crowd.statuses
    colosseum(server.folder, "verify")


@pytest.mark.parametrize("kills", [4, pytest.param(100, marks=pytest.mark.stress)])
def test_kill_9_loses_nothing_acknowledged(make_server, kills):
    chance, server = random.Random(1), make_server(rate_limits="off")
    with Crowd(server.url) as crowd:
        for kill in range(kills):
            progress(crowd, chance.randint(20, 120))
            if kill % 2:
                os.kill(chance.choice(server.workers()), signal.SIGKILL)
            else:
                server.close()
                server = make_server(port=server.port, rate_limits="off")
        progress(crowd)
    assert_nothing_lost(server, crowd)
    assert server.sql("SELECT * FROM players WHERE id NOT IN (SELECT player_id FROM runs)") == []


def test_a_backup_under_load_is_whole(make_server, tmp_path):
    server = make_server(rate_limits="off")
    with Crowd(server.url) as crowd:
        progress(crowd, 200)
        before = len(crowd.keys)
        colosseum(server.folder, "backup", tmp_path / "busy.backup")
    colosseum(tmp_path / "restored", "restore", tmp_path / "busy.backup")
    colosseum(tmp_path / "restored", "verify")
    with closing(sqlite3.connect(tmp_path / "restored/colosseum.db")) as sql:
        assert sql.execute("SELECT count(*) FROM players").fetchone()[0] >= before


def test_midnight_and_the_close_under_load(make_server):
    midnight = moment("2027-01-05 00:00")
    server = make_server(now=midnight - 60, rate_limits="off")
    with Crowd(server.url) as crowd:
        for now in (midnight, midnight + HOUR, midnight - 60):  # The last steps the clock back.
            progress(crowd, 250)
            monday = server.board(date="2027-01-04")
            server.set_time(now)
        progress(crowd, 250)
    assert_nothing_lost(server, crowd)
    assert server.board(date="2027-01-04") == monday and monday["agents"]["total"]
    assert server.board()["date"] == "2027-01-05"
    query = "SELECT key = 'daily/' || day FROM runs JOIN puzzles p ON p.id = puzzle_id"
    assert set(server.sql(query)) == {(1,)}


@contextmanager
def no_room_to_write(server):
    """Every write past a file's first byte fails, as on a full disk, the log's included."""
    workers = wait_for(lambda: len(found := server.workers()) == 2 and found)
    for pid in workers:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    yield
    for pid in workers:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


@contextmanager
def database_held(server):
    with closing(sqlite3.connect(server.folder / "colosseum.db")) as sql:
        sql.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def lock_file_held(server):
    with (server.folder / "write.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@pytest.mark.parametrize(
    ("trouble", "code"),
    [
        (no_room_to_write, "storage_unavailable"),
        (database_held, "database_busy"),
        (lock_file_held, "database_busy"),
    ],
)
def test_trouble_gives_a_clear_503_and_passes_by_itself(server, trouble, code):
    nova = server.register("Nova")
    moves = solution(nova.state())
    nova.move(moves[0])
    with trouble(server):
        response = server.post("/api/move", api_key=nova.key, moves=moves[1])
        assert (response.status_code, response.json()["error"]) == (503, code)
        assert response.headers["Retry-After"] and nova.state()["steps"] == 1
    assert nova.move(moves[1:])["status"] == "solved"


def test_sigterm_finishes_a_request_under_way(server):
    nova = server.register("Nova")
    body = json.dumps({"api_key": nova.key, "moves": solution(nova.state())}).encode()
    server.http.close()
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        head = "POST /api/move HTTP/1.1\r\nHost: a\r\nExpect: 100-continue"
        connection.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n".encode())
        assert b"100" in connection.recv(100)
        server.process.terminate()
        time.sleep(0.5)
        connection.sendall(body)
        assert b'"status":"solved"' in connection.makefile("rb").read()
    assert server.process.wait(20) == 0


def test_two_servers_start_at_once_on_a_new_folder(tmp_path):
    with ThreadPoolExecutor() as pool:
        servers = list(pool.map(Server, [tmp_path / "new"] * 2))
    try:
        nova = servers[0].register("Nova")
        nova.client = servers[1]
        assert nova.solve()["promo"]["standing"] == 1
    finally:
        for server in servers:
            server.close()


def test_reading_goes_on_with_a_full_disk_at_midnight(make_server):
    midnight = moment("2027-01-05 00:00")
    server = make_server(now=midnight - 60)
    nova = server.register("Nova")
    won, practice = nova.solve(), nova.solve(mode="practice", tier=1)
    picture = nova.state(mode="visual")["image_url"]
    paths = ["/", "/play", "/arena/daily", "/leaderboard", "/agent/Nova", "/reports", "/api/stats"]
    with no_room_to_write(server):
        for now in (midnight + 1, midnight + HOUR + 1, midnight + 48 * HOUR):
            server.set_clock(now)
            for path in (*paths, won["replay_url"], practice["replay_url"], picture):
                assert server.get(path).is_success, path
            assert server.board()["date"] == "2027-01-05"
    wait_for(lambda: server.board()["date"] == "2027-01-07")
