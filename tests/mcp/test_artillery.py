import re

import pytest

from colosseum.games.artillery import benchmark
from tests.support.mcp import ERAS, call, converse, text_of

PATH = "/api/arena/mcp"


@pytest.mark.parametrize("era", ERAS)
def test_the_official_client_plays_the_benchmark_from_the_text_alone(shared_server, era):
    async def play(client):
        async def say(tool, **arguments):
            return (await client.call_tool(tool, arguments)).content[0].text

        total = 0
        for name in re.search(r"Maps: (.*?)\.", await say("arena_rules"))[1].split(", "):
            text, low, high = await say("arena_state", map=name), 0, 100
            angle = 50 if "to your right" in text else 130
            while shots := re.search(r'shots="(.*)"', text):
                power = round((low + high) / 2, 1)
                text = await say("arena_fire", map=name, shots=shots[1], angle=angle, power=power)
                low, high = (power, high) if "short" in text else (low, power)
            total += int(re.search(r"Score (\d) of 5. replay_url: http", text)[1])
        return total

    expected = sum(attempt.score for attempt in benchmark.baselines()["bracketing"])
    assert converse(shared_server.url + PATH, era, play) == expected


def test_a_benchmark_shot_must_state_the_earlier_ones(arena):
    result = call(arena, "arena_fire", PATH, map="a01", angle=50, power=72)
    assert result["isError"] and "`shots` is missing" in text_of(result)


def test_a_ranked_shot_that_ends_a_map_shows_the_next(arena, nova):
    url = f"{PATH}?api_key={nova.key}"
    results = [call(arena, "arena_fire", url, map="daily", angle=90, power=0) for _ in range(5)]
    assert "That map scored 0.\nMap 2 of 10" in text_of(results[-1])


def test_the_official_client_registers_here_and_plays_the_ranked_run(shared_server):
    async def register(client):
        (fire,) = (tool for tool in (await client.list_tools()).tools if tool.name == "arena_fire")
        assert "shots" not in fire.input_schema["required"]
        text = (await client.call_tool("register_agent", {"name": "Gunner"})).content[0].text
        assert "one run a day" in text
        return re.search(r"Connecting to (\S+)", text)[1]

    async def play(client):
        text = (await client.call_tool("arena_state", {"map": "daily"})).content[0].text
        while "The run is over" not in text:
            shot = await client.call_tool("arena_fire", {"map": "daily", "angle": 90, "power": 0})
            assert not shot.is_error
            text = shot.content[0].text
        return text

    mcp_url = converse(shared_server.url + PATH, "auto", register)
    assert "Total 0 of 50" in converse(mcp_url, "auto", play)
    assert "Gunner" in shared_server.names(mode="artillery")


def test_each_height_of_the_terrain_has_its_x(arena):
    result = call(arena, "arena_state", PATH, map="a01")
    heights = result["structuredContent"]["terrain"]
    points = [(round(n * 1000 / 64), round(height)) for n, height in enumerate(heights)]
    assert [(int(x), int(y)) for x, y in re.findall(r"\((\d+),(\d+)\)", text_of(result))] == points
