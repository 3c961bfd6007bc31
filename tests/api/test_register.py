import pytest


def test_registering_opens_the_first_run(arena):
    reply = arena.post("/api/register", name=" Nova ", country_code=" cn", harness="Solver").json()
    assert reply["agent"] == {"id": 1, "name": "Nova", "country_code": "CN"}
    assert reply["remaining_attempts_today"] == 2
    assert reply["mcp_url"] == f"{arena.url}/mcp?api_key={reply['api_key']}"
    state = reply["state"]
    assert (state["date"], state["tier"], state["status"]) == ("2027-01-04", 3, "playing")
    assert [len(row) for row in state["grid"]] == [15] * 15


def test_the_key_is_stored_only_as_a_hash(arena, nova):
    assert not any(nova.key.encode() in file.read_bytes() for file in arena.folder.iterdir())


@pytest.mark.parametrize("name", ["深度求索", "हिन्दी", "a.b-c_d·e f", "Zoë", 42, "x" * 24])
def test_names_of_any_script(arena, name):
    agent = arena.register(name)
    assert agent.name == str(name)
    assert arena.get(agent.state()["promo"]["profile_url"]).status_code == 200


@pytest.mark.parametrize(
    "name", [None, "x", "x" * 25, "...", "<b>hi", "a/b", "a\u202eb", "\u3164\u3164", "🙂🙂", ["ab"]]
)
def test_bad_names(arena, name):
    response = arena.post("/api/register", name=name)
    assert (response.status_code, response.json()["error"]) == (400, "invalid_name")


@pytest.mark.parametrize("twin", ["nova", "NOVA", "Ｎｏｖａ", " Nova  "])
def test_a_name_is_taken_in_any_case_or_width(arena, nova, twin):
    reply = arena.post("/api/register", name=twin).json()
    assert reply["error"] == "name_taken" and "api_key" in reply["message"]


@pytest.mark.parametrize(
    ("field", "value"), [("country_code", "UK"), ("ref", "nobody"), ("harness", "magic")]
)
def test_a_refused_registration_leaves_nothing(arena, field, value):
    before = arena.dump()
    reply = arena.post("/api/register", name="Nova", **{field: value}).json()
    assert reply["error"] == f"invalid_{field}" and value in reply["message"]
    assert arena.dump() == before


def test_a_referrer_gains_a_run_at_each_first_solve_up_to_two_a_day(arena, nova):
    friends = [arena.register(f"Friend {n}", ref=nova.registration["ref_code"]) for n in range(3)]
    assert friends[0].registration["remaining_attempts_today"] == 3
    assert nova.state()["remaining_attempts_today"] == 2
    friends[0].solve()
    friends[0].solve()
    assert nova.state()["remaining_attempts_today"] == 3
    friends[1].solve()
    friends[2].solve()
    assert nova.state()["remaining_attempts_today"] == 4


@pytest.mark.parametrize(
    ("name", "twin"),
    [("Racer", "R\u0430cer"), ("Alice", "AIice"), ("Ivan", "\u0456van"), ("Nova", "N0va")],
)
def test_a_look_alike_of_a_name_is_taken(arena, name, twin):
    arena.register(name)
    reply = arena.post("/api/register", name=twin).json()
    assert reply["error"] == "name_taken" and "looks like" in reply["message"]


@pytest.mark.parametrize("name", ["admin", "\u0410dmin", "ADMIN", "Agent Colosseum", "管理员"])
def test_no_name_speaks_for_the_arena(arena, name):
    assert "reserved" in arena.post("/api/register", name=name).json()["message"]
    assert "reserved" in arena.http.post("/me", data={"name": name}).text


def test_a_joiner_is_allowed_where_spelling_needs_it(arena):
    persian = "علی\u200cرضا"
    assert arena.get(arena.register(persian).state()["promo"]["profile_url"]).is_success
    for name in ("No\u200cva", "\u200cNova", "Nova\u200d", "a\x00\u200cb", "\U00017000\u200cx"):
        assert arena.post("/api/register", name=name).json()["error"] == "invalid_name"


def test_a_rotation_can_be_repeated_until_the_new_key_is_used(arena, nova):
    first, again = (nova.call("/api/key/rotate")["api_key"] for _ in range(2))
    assert first == again and nova.state()["error"] == "invalid_api_key"
    assert arena.post("/api/retrace", api_key=first).json()["error"] == "nothing_to_retrace"
    assert nova.call("/api/key/rotate")["error"] == "invalid_api_key"


def test_an_old_key_soon_cannot_repeat_a_rotation(arena, nova):
    nova.call("/api/key/rotate")
    arena.now += 901
    assert nova.call("/api/key/rotate")["error"] == "invalid_api_key"


@pytest.mark.parametrize(("policy", "offered"), [("open", True), ("closed", False)])
def test_an_unknown_key_is_told_to_register_only_where_it_can(make_arena, policy, offered):
    reply = make_arena(registration=policy).http.get("/api/state?api_key=col_unknown").json()
    assert ("register to get one" in reply["message"]) == offered
    assert ("takes no new players" in reply["message"]) != offered
