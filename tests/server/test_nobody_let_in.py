import secrets
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from colosseum.services.accounts import limits
from tests.support.server import wait_for


def attempts(server):
    """For each limit, a request that counts against it once."""
    nova = server.register("Nova")
    nova.resign()

    def anonymous_post(path, **form):
        newcomer = {"Cookie": f"newcomer={secrets.token_hex()}"}
        return server.http.post(path, data=form, headers=newcomer, follow_redirects=False)

    return {
        limits.NEW_AGENTS: lambda n: server.post("/api/register", name=f"Agent {n}"),
        limits.NEW_PEOPLE: lambda n: anonymous_post("/me", name=f"Person {n}"),
        limits.WRONG_KEYS: lambda n: server.get("/api/state", api_key="col_wrong"),
        limits.MAPS: lambda n: server.http.get(
            f"/practice?tier=1&seed={n}", headers={"Cookie": ""}
        ),
        limits.IMAGES: lambda n: server.get("/api/runs/1/image.png", api_key=nova.key),
        limits.GIFS: lambda n: server.get("/run/1/replay.gif", api_key=nova.key),
        limits.EXPORTS: lambda n: server.get("/leaderboard.csv"),
        limits.SUBMISSIONS: lambda n: server.post(
            "/api/runs/1/writeup", api_key=nova.key, text="x"
        ),
    }, nova


@pytest.mark.stress
def test_every_limit_holds_exactly_across_workers_and_a_restart(make_server):
    server = make_server(now=time.time())
    requests, nova = attempts(server)
    with ThreadPoolExecutor(12) as pool:
        for limit, request in requests.items():
            room = limit.per_address - (limit is limits.NEW_AGENTS)
            statuses = Counter(r.status_code == 429 for r in pool.map(request, range(room + 10)))
            assert statuses == {False: room, True: 10}, limit
    server.close()
    server.http = make_server(port=server.port, now=time.time()).http
    for limit, request in requests.items():
        if limit.seconds <= 60:  # It may have ended by itself.
            continue
        response = request(9999)
        assert (
            response.status_code == 429
            and 0 < int(response.headers["Retry-After"]) <= limit.seconds
        )
    assert nova.solve()["status"] == "solved"  # A good key plays on, whatever its neighbours did.


def test_a_limit_ends_and_counts_each_network_apart(arena):
    def wrong_key(address):
        return arena.browser(address).get("/api/state?api_key=no").status_code

    assert {wrong_key(f"2001:db8::{n}") for n in range(limits.WRONG_KEYS.per_address)} == {401}
    assert [wrong_key(a) for a in ("2001:db8::ffff", "2001:db8:0:1::1", "192.0.2.1")] == [
        429,
        401,
        401,
    ]
    arena.now += limits.WRONG_KEYS.seconds
    assert wrong_key("2001:db8::1") == 401


@pytest.mark.parametrize("hops", [0, 1])
def test_forwarded_headers_count_only_behind_a_declared_proxy(make_server, hops):
    server = make_server(proxy_hops=hops)
    headers = {
        "X-Forwarded-For": "192.0.2.1, 192.0.2.2",
        "X-Forwarded-Proto": "https",
        "X-Forwarded-Host": "forged.example",
    }
    url = server.http.post("/api/register?name=Nova", headers=headers).json()["mcp_url"]
    assert url.startswith(f"http{'s' * hops}://127.0.0.1")
    wait_for(lambda: f"{'192.0.2.2' if hops else '127.0.0.1'} POST /api/register 200" in server.log)
    response = server.http.post(
        "/me", data={"name": "Ada"}, headers=headers, follow_redirects=False
    )
    cookie = response.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie and ("Secure" in cookie) == bool(hops)


def test_a_forged_host_reaches_no_other_visitor(arena, nova):
    nova.solve()
    paths = ["/", "/arena", "/docs", "/llms.txt", "/openapi.json", "/sitemap.xml", "/reports.atom"]
    for path in (*paths, "/api/arena/baselines", "/leaderboard", "/badge.html"):
        arena.http.get(path, headers={"Host": "forged.example"})
        assert "forged" not in arena.get(path).text


def test_keys_and_tokens_stay_out_of_logs_and_referrers(server):
    nova = server.register("Nova")
    page = server.get(link := nova.solve()["replay_url"])
    assert page.headers["Referrer-Policy"] == "strict-origin"
    server.post(f"/mcp?api_key={nova.key}", jsonrpc="2.0", id=1, method="ping")
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(f"GET /api/move?api_key={nova.key}&note=a b HTTP/1.1\r\n\r\n".encode())
        assert b"400" in connection.recv(100)
    server.get(f"/api/state&api_key={nova.key}%0Aforged")
    wait_for(lambda: " 404 " in server.log)
    assert nova.key not in server.log and link.partition("=")[2] not in server.log
    assert "\nforged" not in server.log


def test_an_oversized_request_is_refused_however_it_comes(shared_server):
    # On a connection of its own: gunicorn hangs up after a body that it has not read to the end.
    chunks = iter([b"name=Big&x=" + b"x" * 200_000])
    chunked = httpx.post(f"{shared_server.url}/api/register", content=chunks)
    with socket.create_connection(("127.0.0.1", shared_server.port)) as connection:
        connection.sendall(b"POST /mcp HTTP/1.1\r\nHost: a\r\nContent-Length: 9999999999\r\n\r\n")
        assert b" 413 " in connection.recv(100)
    assert chunked.json()["error"] == "too_large"
    assert shared_server.board(limit=201)["error"] == "invalid_limit"


def test_the_bare_server_holds_24_idle_connections(shared_server):
    with ExitStack() as idle:
        for _ in range(24):
            idle.enter_context(socket.create_connection(("127.0.0.1", shared_server.port)))
        # An idle connection holds its thread for five seconds, so a stall would outlast this.
        assert httpx.get(f"{shared_server.url}/healthz", timeout=4).is_success


def test_health_follows_todays_puzzles(arena):
    assert arena.get("/healthz").json()["date"] == "2027-01-04"
    arena.sql("UPDATE puzzles SET layout = '{}' WHERE key LIKE 'visual/%'")
    arena.core.puzzles.clear()
    response = arena.get("/healthz")
    assert response.status_code == 503 and "visual" in response.json()["message"]
