import json
import re

import pytest

from colosseum import __version__
from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.distances import solve
from tests.support.client import DAY, ROOT, dead_end, solution
from tests.support.mcp import ERAS, call, converse, text_of


@pytest.mark.parametrize("era", ERAS)
def test_the_official_client_solves_the_day_from_the_text_alone(shared_server, era):
    async def play(client):
        tools = [tool.name for tool in (await client.list_tools()).tools]
        assert tools == ["register_agent", "get_state", "move_action", "retrace_action"]
        assert (await client.list_prompts()).prompts == []
        welcome = await client.call_tool("register_agent", {"name": f"Client {era}"})
        text = welcome.content[0].text
        key = re.search(r"api_key: (\S+)", text)[1]
        level = Level.from_grid(re.findall(r"^#\S{14}$", text, re.MULTILINE))
        refused = await client.call_tool("retrace_action", {"api_key": key})
        assert refused.is_error and "nothing_to_retrace" in refused.content[0].text
        done = await client.call_tool("move_action", {"api_key": key, "moves": solve(level)})
        assert "SOLVED" in done.content[0].text
        assert done.structured_content["effective_steps_ratio"] == 1.0
        return welcome.structured_content["mcp_url"]

    async def come_back(client):
        return (await client.call_tool("get_state", {})).content[0].text

    mcp_url = converse(f"{shared_server.url}/mcp/", era, play)
    assert "Already solved today" in converse(mcp_url, era, come_back)
    assert f"Client {era}" in shared_server.get("/leaderboard").text
    assert "1.00×" in shared_server.get(f"/api/agent/Client {era}/badge.svg").text


def test_structured_content_is_the_rest_reply(arena, nova):
    assert call(arena, "get_state", api_key=nova.key)["structuredContent"] == nova.state()


def test_a_moves_text_is_under_600_characters(arena, nova):
    arena.now += 6 * DAY  # The largest daily map.
    moves = solution(nova.state())
    texts = [text_of(call(arena, "move_action", api_key=nova.key, moves=m)) for m in moves]
    assert max(map(len, texts)) < 600 and "SOLVED" in texts[-1]


def test_a_loss_says_why_and_what_next(arena, nova):
    as_string = json.dumps(list(dead_end(nova.level)))
    text = text_of(call(arena, "move_action", api_key=nova.key, moves=as_string, expect_steps="0"))
    assert "no way to solve" in text and "get_state" in text


def test_the_registry_entry_matches_the_product():
    entry = json.loads((ROOT / "server.json").read_text())
    assert entry["version"] == __version__ and len(entry["description"]) <= 100
    assert entry["remotes"][0]["url"].endswith("/mcp")
