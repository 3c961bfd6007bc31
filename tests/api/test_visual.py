import base64

from tests.support.mcp import call


def test_visual_is_its_own_map_board_and_attempts(arena, nova):
    state = nova.state(mode="visual")
    assert not {"grid", "player", "boxes", "goals", "traps"} & set(state)
    assert nova.key not in state["image_url"] and "triangle" in state["rules"]["image"]
    assert arena.layout(state["run_id"]) != arena.layout(1)
    before = arena.get(state["image_url"]).content
    end = nova.solve(mode="visual")
    assert arena.get(state["image_url"]).content == before != arena.get(end["image_url"]).content
    assert (arena.names(mode="visual"), arena.names()) == (["Nova"], [])
    assert arena.get(nova.state(mode="visual")["image_url"]).content != before  # A new palette.
    assert nova.state()["remaining_attempts_today"] == 2


def test_mcp_gives_an_image_block_and_no_structured_content(arena, nova):
    for tool, arguments in (("get_state", {"mode": "visual"}), ("move_action", {"resign": "true"})):
        result = call(arena, tool, api_key=nova.key, **arguments)
        image, text = result["content"]
        assert "structuredContent" not in result and text["type"] == "text"
        url = nova.state(run_id=2)["image_url"]
        assert base64.b64decode(image["data"]) == arena.get(url).content
