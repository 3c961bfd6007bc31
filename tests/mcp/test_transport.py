import json

import pytest

from colosseum.wire.registry import TOOLBOXES

MODERN = "2026-07-28"
ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
}


def rpc(arena, method, params=None, headers=None, path="/mcp"):
    message = {"jsonrpc": "2.0", "id": 7, "method": method, "params": params or {}}
    return arena.http.post(path, json=message, headers=headers)


def modern(arena, method, named=None):
    headers = {"MCP-Protocol-Version": MODERN, "Mcp-Method": named or method}
    return rpc(arena, method, {"_meta": ENVELOPE}, headers)


@pytest.mark.parametrize("path", TOOLBOXES)
def test_schemas_are_flat(arena, path):
    for tool in rpc(arena, "tools/list", path=path).json()["result"]["tools"]:
        text = json.dumps(tool["inputSchema"])
        assert not any(word in text for word in ("$ref", "anyOf", "null", '"format"'))
        assert tool["inputSchema"]["properties"]
        assert all(isinstance(p["type"], str) for p in tool["inputSchema"]["properties"].values())


@pytest.mark.parametrize(("asked", "given"), [("2024-11-05",) * 2, ("1999-01-01", "2025-11-25")])
def test_the_handshake_agrees_on_a_version(arena, asked, given):
    hello = {
        "protocolVersion": asked,
        "capabilities": {},
        "clientInfo": {"name": "", "version": ""},
    }
    assert rpc(arena, "initialize", hello).json()["result"]["protocolVersion"] == given


def test_unknown_methods_by_era(arena):
    for response, status in ((rpc(arena, "nope"), 200), (modern(arena, "nope"), 404)):
        assert (response.status_code, response.json()["error"]["code"]) == (status, -32601)


def test_the_modern_era_checks_headers_and_marks_results(arena):
    assert modern(arena, "tools/list", named="prompts/list").status_code == 400
    assert {"resultType", "ttlMs", "cacheScope"} <= set(
        modern(arena, "tools/list").json()["result"]
    )


def test_notifications_other_verbs_and_batches(arena):
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    response = arena.http.post("/mcp", json=note)
    assert (response.status_code, response.content) == (202, b"")
    assert [arena.http.request(verb, "/mcp").status_code for verb in ("GET", "DELETE")] == [405] * 2
    batch = [note, {"jsonrpc": "2.0", "id": 1, "method": "ping"}]
    assert arena.http.post("/mcp", json=batch).json() == [{"jsonrpc": "2.0", "id": 1, "result": {}}]


@pytest.mark.parametrize(
    "body",
    ["{", "3", "[]", "{}", '{"id": 1, "method": "ping"}', '{"jsonrpc":"2.0","id":{},"method":"x"}'],
)
def test_malformed_messages(arena, body):
    response = arena.http.post("/mcp", content=body)
    assert response.status_code == 400 and response.json()["error"]["code"] in (-32700, -32600)


@pytest.mark.parametrize("params", [{}, {"name": "nope"}, {"name": "get_state", "arguments": 3}])
def test_bad_calls(arena, params):
    assert rpc(arena, "tools/call", params).json()["error"]["code"] == -32602


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost"}, 200),
        ({"Host": "arena.example"}, 200),
        ({"Origin": "http://evil.example"}, 403),
        ({"Origin": "http://evil.example", "Host": "evil.example"}, 403),
    ],
)
def test_a_foreign_origin_is_refused(arena, headers, status):
    assert rpc(arena, "ping", headers=headers).status_code == status
