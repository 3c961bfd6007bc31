import json

import pytest

from colosseum.evals import prompts
from colosseum.games.spec import EVALUATION
from colosseum.wire.registry import APIS
from tests.support.client import ROOT

GOLDEN = ROOT / f"tests/evals/prompts_v{prompts.VERSION}.json"
PLAYS = {
    "sokoban": (
        {"mode": "practice", "tier": 1, "seed": "eval/v1/1"},
        ["MOVES: up, up", "RETRACE", "MOVES: down, down, left"],
    ),
    "artillery": ({}, ["FIRE: 90, 0"]),
}


def seen_in(agent, game):
    """All that a model is told of the game, and in answer to a few replies."""
    prompt, (opening, replies) = APIS[game].prompt, PLAYS[game]
    tools = {tool.name: tool for tool in prompt.tools}

    def told(name, arguments):
        reply = agent.call(tools[name].operation.path, **prompt.runner_arguments, **arguments)
        reply.get("state", reply)["mode"] = EVALUATION
        return tools[name].words(reply).splitlines()

    calls = [(prompt.look.name, opening), *map(prompt.parse_reply, replies)]
    return {
        "briefing": prompt.briefing.splitlines(),
        "instructions": prompt.instructions,
        "tools": [prompts.tool_schema(prompt, tool) for tool in prompt.tools],
        "turns": [told(*call) for call in calls],
    }


def test_prompts_change_only_with_their_version(nova):
    assert {game: seen_in(nova, game) for game in PLAYS} == json.loads(GOLDEN.read_text())


@pytest.mark.parametrize(
    ("game", "reply", "arguments"),
    [
        ("sokoban", "MOVES: up\nNo, wait.\n`moves: left, left`", {"moves": "left, left"}),
        ("sokoban", "<think>MOVES: up</think>\n**MOVES:**\nUUL.", {"moves": "UUL"}),
        ("sokoban", "Up, up, left.", {"moves": "Up, up, left"}),
        ("sokoban", "I should not resign.\nRETRACE", {}),
        ("sokoban", "I might move up, or resign.", None),
        ("artillery", "Fire: power=61.5, angle=50°", {"angle": "50", "power": "61.5"}),
        ("artillery", "FIRE: 50,5, 70", None),
    ],
)
def test_text_replies_as_models_write_them(game, reply, arguments):
    call = APIS[game].prompt.parse_reply(reply)
    assert (call and call[1]) == arguments
