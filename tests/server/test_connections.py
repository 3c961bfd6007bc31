import re
import socket
import time

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=20)


def status(replies):
    """Read one whole reply."""
    head = b"".join(iter(replies.readline, b"\r\n"))
    replies.read(int(re.search(rb"Content-Length: (\d+)", head)[1]))
    return int(head.split()[1])


def test_a_connection_is_served_whether_requests_come_at_once_together_or_late(shared_server):
    with connect(shared_server) as connection, connection.makefile("rb") as replies:
        for pause, count in [(0, 1), (0, 1), (0, 3), (0.1, 1), (0, 1)]:
            time.sleep(pause)
            connection.sendall(HEALTH * count)
            assert [status(replies) for _ in range(count)] == [200] * count


def test_a_body_that_is_cut_short_moves_nothing(shared_server):
    agent = shared_server.register("Cut short")
    head = f"POST /api/move?api_key={agent.key} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99"
    with connect(shared_server) as connection, connection.makefile("rb") as replies:
        connection.sendall(f"{head}\r\n\r\nmoves=u".encode())
        connection.shutdown(socket.SHUT_WR)
        assert replies.readline().split()[1] == b"400"
    state = agent.state()
    assert state["steps"] == state["blocked_moves"] == 0


def test_a_request_is_logged_without_its_key(shared_server):
    key = shared_server.register("Logged").key
    assert shared_server.http.get(f"/api/retrace?api_key={key}").status_code == 400
    log = shared_server.log
    assert re.search(r"^\d{4}-\S+ 127.0.0.1 GET /api/retrace 400 [\d.]+ ms$", log, re.MULTILINE)
    assert key not in log
