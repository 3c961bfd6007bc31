import json

import pytest

from tests.support.client import there_and_back

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def test_arguments_come_by_query_form_or_json_and_the_key_by_header_too(arena, nova):
    there, back = there_and_back(nova.level)
    both = {"api_key": f" {nova.key}\n", "moves": there + back.upper()}
    send = arena.http.post
    replies = [
        arena.http.get("/api/move", params=both),
        send("/api/move", data=both),
        send("/api/move", data=both, files={"unused": b""}),
        send("/api/move", content=json.dumps(both), headers=FORM),
        send("/api/move/", content=b"\xef\xbb\xbf" + json.dumps(both).encode()),
        send(f"/api/move?moves={there}{back}", headers={"Authorization": f"bearer {nova.key}"}),
    ]
    assert [reply.json()["steps"] for reply in replies] == [2, 4, 6, 8, 10, 12]
    assert replies[0].headers["Cache-Control"] == "no-store"


def test_head_changes_nothing(arena, nova):
    nova.resign()
    before = arena.dump()
    for path in ("/api/register?name=Head", f"/api/state?api_key={nova.key}"):
        assert arena.http.head(path).status_code == 200
    assert arena.dump() == before


@pytest.mark.parametrize("key", [None, "col_wrong", 7, ["x"]])
@pytest.mark.parametrize("path", ["/api/state", "/api/move", "/api/retrace"])
def test_a_missing_or_wrong_key(arena, path, key):
    response = arena.post(path, api_key=key)
    assert (response.status_code, response.json()["error"]) == (401, "invalid_api_key")


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("GET", "/api/nothing", b"", 404, "not_found"),
        ("GET", "/.well-known/oauth-authorization-server", b"", 404, "not_found"),
        ("DELETE", "/api/move", b"", 405, "method_not_allowed"),
        ("POST", "/api/register", b'{"name": ', 400, "invalid_json"),
        ("POST", "/api/register", b"[1]", 400, "invalid_json"),
        ("POST", "/api/register", b'{"name": "\\ud800x"}', 400, "invalid_json"),
        ("POST", "/api/register", b'{"name":' + b"[" * 5000, 400, "invalid_json"),
        ("POST", "/api/register", b"x" * 200_000, 413, "too_large"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_every_refusal_is_json(arena, method, path, body, status, code):
    response = arena.http.request(method, path, content=body)
    assert (response.status_code, response.json()["error"]) == (status, code)
    assert response.json()["ok"] is False and response.json()["message"]


@pytest.mark.parametrize("number", ["NaN", "Infinity", "1e400", "true", str(2**70), "-1", "1.5"])
def test_numbers_that_are_not_counts(arena, nova, number):
    body = f'{{"api_key": "{nova.key}", "moves": "u", "expect_steps": {number}}}'
    assert arena.http.post("/api/move", content=body).json()["error"] == "invalid_expect_steps"


def test_a_failure_is_json_and_hides_its_details(arena, nova):
    arena.sql("UPDATE runs SET state = 'not json'")
    response = arena.post("/api/state", api_key=nova.key)
    assert (response.status_code, response.json()["error"]) == (500, "internal_error")


def test_the_human_state_needs_no_key_and_stores_nothing(arena, nova):
    before = arena.dump()
    state = arena.get("/api/human/state").json()
    assert state["grid"] == nova.state()["grid"]
    assert (state["run_id"], state["remaining_attempts_today"]) == (None, 3)
    assert arena.dump() == before


def test_llms_txt_gives_working_addresses(arena):
    text = arena.get("/llms.txt").text
    register = next(word for word in text.split() if "/api/register?" in word)
    key = arena.get(register).json()["api_key"]
    keyed = [word.replace("=KEY", f"={key}") for word in text.split() if "api_key=KEY" in word]
    assert len(keyed) >= 3
    assert all(arena.get(url).status_code in (200, 400) for url in keyed)


def test_a_repeated_name_is_a_list_or_else_refused(arena, nova):
    steps = list(there_and_back(nova.level)) * 2
    assert (
        arena.http.post("/api/move", data={"api_key": nova.key, "moves": steps}).json()["steps"]
        == 4
    )
    state = arena.get("/api/arena/state", map="a01", shots=["90:1", "90:1"]).json()
    assert state["shots_remaining"] == 3
    assert arena.get("/api/register", name=["One", "Two"]).json()["error"] == "invalid_name"


def test_nan_is_no_name(arena):
    assert (
        arena.http.post("/api/register", content='{"name": NaN}').json()["error"] == "invalid_name"
    )
