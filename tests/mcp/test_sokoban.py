import json
import re

import pytest

from colosseum import __version__
from colosseum.games.sokoban import rules, words
from colosseum.games.sokoban.board import DIRECTIONS, Level
from colosseum.games.sokoban.distances import solve
from colosseum.games.sokoban.game import SOKOBAN, Map
from tests.support.client import DAY, ROOT, dead_end, solution, there_and_back
from tests.support.mcp import ERAS, call, converse, text_of
from tests.support.words import grid_in


def cell(number):
    return f"({number % 15},{number // 15})"


@pytest.mark.parametrize("era", ERAS)
def test_the_official_client_solves_the_day_from_the_text_alone(shared_server, era):
    async def play(client):
        tools = [tool.name for tool in (await client.list_tools()).tools]
        assert tools == [
            "register_agent",
            "get_state",
            "move_action",
            "retrace_action",
            "start_evaluation",
        ]
        assert (await client.list_prompts()).prompts == []
        welcome = await client.call_tool("register_agent", {"name": f"Client {era}"})
        text = welcome.content[0].text
        key = re.search(r"api_key: (\S+)", text)[1]
        level = Level.from_grid(grid_in(text))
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


def test_a_moves_text_is_under_900_characters(arena, nova):
    arena.now += 6 * DAY  # The largest daily map.
    moves = solution(nova.state())
    texts = [text_of(call(arena, "move_action", api_key=nova.key, moves=m)) for m in moves]
    assert max(map(len, texts)) < 900 and "SOLVED" in texts[-1]


def test_a_loss_says_which_block_where_when_and_what_next(arena, nova):
    moves = dead_end(nova.level)
    *_, before, after = nova.level.trail(moves)
    (old,), (new,) = set(before.boxes) - set(after.boxes), set(after.boxes) - set(before.boxes)
    nova.move(there_and_back(nova.level))
    as_string = json.dumps([*moves, "up"])
    text = text_of(call(arena, "move_action", api_key=nova.key, moves=as_string, expect_steps="2"))
    assert f"after {len(moves) + 2} steps, at step {len(moves)} of the batch" in text
    assert f"block at {cell(old)} {DIRECTIONS[moves[-1]]} to {cell(new)}, which left no way" in text
    assert grid_in(text) == tuple(nova.level.grid(after, "+"))
    assert "Runs left today: 2; get_state" in text


@pytest.mark.parametrize("piece", ["player", "block"])
def test_a_trap_names_the_piece_that_fell_in(piece):
    grid = ["#######", "#TPBT.#", "#..BG.#", "#...G.#", *["#######"] * 3]
    level, step = Level.from_grid(grid), "l" if piece == "player" else "r"
    state, _ = rules.move(level, None, rules.State(level.start, 9), step)
    seen = SOKOBAN.observe(Map(level, "", None, None), state, "text")
    told = {
        "player": "you walked left into the trap at (1,1).",
        "block": "you pushed the block at (3,1) right into the trap at (4,1).",
    }
    assert told[piece] in words.moves_text(seen | SOKOBAN.outcome(state, 0)._asdict(), 1, None)


def test_a_visual_loss_gives_away_no_cell(arena, nova):
    run_id = nova.state(mode="visual")["run_id"]
    moves = dead_end(Level.from_grid(arena.layout(run_id)["grid"]))
    lost = call(arena, "move_action", api_key=nova.key, moves=moves)
    for result in (lost, call(arena, "get_state", api_key=nova.key, run_id=run_id)):
        assert result["content"][0]["type"] == "image" and "structuredContent" not in result
        assert "you pushed the block" in text_of(result)
        assert not re.search(r"\d, ?\d|#", text_of(result))


def test_every_reply_has_the_room_with_rulers_and_the_nodes(arena, nova):
    opening = text_of(call(arena, "get_state", api_key=nova.key))
    assert "3 runs a day" in opening and "as few steps" in opening
    step = there_and_back(nova.level)[0]
    moved = text_of(call(arena, "move_action", api_key=nova.key, moves=step))
    back = text_of(call(arena, "retrace_action", api_key=nova.key))
    assert grid_in(opening) == grid_in(back) == tuple(nova.level.grid(nova.level.start, "+"))
    for text in (opening, moved, back):
        assert "Nodes " + " ".join(map(cell, sorted(nova.level.goals))) in text
        assert len(re.findall(r"^ *\d+[ #]+$", text, re.MULTILINE)) == 2  # Rows of solid wall.


def test_the_registry_entry_matches_the_product():
    entry = json.loads((ROOT / "server.json").read_text())
    assert entry["version"] == __version__ and len(entry["description"]) <= 100
    assert entry["remotes"][0]["url"].endswith("/mcp")
