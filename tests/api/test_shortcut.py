import pytest
from flask import appcontext_pushed

from colosseum.web.context import MAX_BODY


def test_rest_and_mcp_calls_set_up_no_flask_context_and_so_no_language(arena, nova):
    pushed = []
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    with appcontext_pushed.connected_to(lambda app: pushed.append(app)):
        assert arena.http.post(
            "/api/move", json={"api_key": nova.key, "direction": "up"}
        ).is_success
        assert arena.http.post("/mcp", json=ping).json()["result"] == {}
        assert not pushed
        assert arena.http.get("/").is_success
        assert pushed


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        ({"json": {}}, 200),
        ({"files": {"mode": (None, "daily")}}, 200),
        ({"json": {"tier": 99}}, 400),
        ({"content": b"{"}, 400),
        ({"content": b" " * MAX_BODY}, 413),
        ({"content": b" " * (MAX_BODY + 1)}, 413),
    ],
)
def test_the_shortcut_answers_as_flask_does(arena, nova, sent, status):
    short, long = (
        arena.http.post(path, params={"api_key": nova.key}, **sent)
        for path in ("/api/state", "/api/state/")
    )
    assert short.status_code == long.status_code == status
    assert (short.headers, short.content) == (long.headers, long.content)
