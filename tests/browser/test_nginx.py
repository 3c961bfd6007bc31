"""The example nginx site, changed only in its ports and paths, in front of the real server."""

import socket
import ssl
import subprocess
from contextlib import ExitStack, suppress

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.test_sokoban import press
from tests.support.client import ROOT, program, solution
from tests.support.mcp import converse
from tests.support.server import free_port, wait_for

MAIN = """daemon off; master_process off; pid {0}/pid; events {{ worker_connections 768; }}
http {{ client_body_temp_path {0}; proxy_temp_path {0}; fastcgi_temp_path {0};
uwsgi_temp_path {0}; scgi_temp_path {0}; include {0}/site.conf; }}"""


@pytest.fixture
def proxied(make_server, tmp_path, monkeypatch):
    port = free_port()
    server = make_server(proxy_hops=1, public_url=f"https://localhost:{port}")
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    files = ["-keyout", tmp_path / "privkey.pem", "-out", tmp_path / "fullchain.pem"]
    subprocess.run(
        [program("openssl"), "req", "-x509", "-nodes", *names, *files],
        check=True,
        capture_output=True,
    )
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))
    site = (ROOT / "examples/deploy/nginx.conf").read_text()
    for theirs, ours in {
        "/etc/letsencrypt/live/arena.example.com": tmp_path,
        "/var/log/nginx": tmp_path,
        "arena.example.com": "localhost",
        "listen 80 ": f"listen 127.0.0.1:{free_port()} ",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "127.0.0.1:8000": f"127.0.0.1:{server.port}",
    }.items():
        site = site.replace(theirs, str(ours))
    (tmp_path / "site.conf").write_text(site)
    (tmp_path / "nginx.conf").write_text(MAIN.format(tmp_path))
    nginx = subprocess.Popen(
        [program("nginx"), "-c", tmp_path / "nginx.conf", "-e", tmp_path / "main.log"]
    )
    server.url, server.public_port = f"https://localhost:{port}", port
    server.http = server.browser()

    def answers():
        with suppress(httpx.TransportError):
            return server.get("/healthz").is_success

    try:
        wait_for(answers, 10)
        yield server
    finally:
        nginx.terminate()
        nginx.wait()


def test_rest_mcp_and_a_browser_work_through_it_and_its_logs_hold_no_secret(
    proxied, visit, tmp_path
):
    nova = proxied.register("Nova")
    moves = solution(nova.state())

    async def play(client):
        return (await client.call_tool("move_action", {"moves": moves})).structured_content

    replay_url = converse(nova.registration["mcp_url"], "auto", play)["replay_url"]
    page = visit(replay_url, ignore_https_errors=True)
    page.goto(f"{proxied.url}/play")
    press(page, moves)
    expect(page.get_by_role("heading", name="Perfect")).to_be_visible()
    assert page.context.cookies()[0]["secure"]

    keyed = f"{proxied.url}/api/move?api_key={nova.key}"
    assert httpx.post(keyed, content=b"x" * 200_000).json()["error"] == "too_large"
    proxied.close()
    assert httpx.get(keyed).json()["error"] == "unavailable"
    logs = "".join(file.read_text() for file in tmp_path.glob("*.log"))
    assert "POST /mcp 200" in logs and nova.key not in logs and "token" not in logs


def test_500_idle_and_half_sent_connections_hold_nobody_up(proxied):
    halves = [
        b"",
        b"GET / HTTP/1.1\r\nHost",
        b"POST /mcp HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{",
    ]
    context = ssl.create_default_context()
    with ExitStack() as held:
        for number in range(500):
            connection = held.enter_context(
                socket.create_connection(("127.0.0.1", proxied.public_port))
            )
            if half := halves[number % 3]:
                held.enter_context(
                    context.wrap_socket(connection, server_hostname="localhost")
                ).sendall(half)
        # Far less than the ten seconds for which nginx keeps them.
        response = httpx.get(f"{proxied.url}/healthz", timeout=4)
        print(f"Answered in {response.elapsed.total_seconds() * 1000:.0f} ms")
        assert response.is_success
