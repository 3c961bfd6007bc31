import json
import re

from colosseum.evals import prompts
from colosseum.games.artillery.physics import BASE
from colosseum.games.spec import EVALUATION
from colosseum.wire.registry import APIS
from tests.support.client import ROOT

GOLDEN = ROOT / f"tests/evals/prompts_v{prompts.VERSION}.json"
PLAYS = {
    "sokoban": (
        {"mode": "practice", "tier": 1, "seed": "eval/v1/1"},
        ["MOVES: up, up", "RETRACE", "MOVES: down, left", "MOVES: right, right, right"],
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
        reply.get("state", reply).pop("watch_url", None)  # The runner is given none.
        return tools[name].words(reply).splitlines()

    calls = [(prompt.look.name, opening), *map(prompt.parse_reply, replies)]
    return {
        "briefing": prompt.briefing.splitlines(),
        "instructions": prompt.instructions,
        "tools": [prompts.tool_schema(prompt, tool) for tool in prompt.tools],
        "turns": [told(*call) for call in calls],
    }


def test_prompts_change_only_with_their_version(nova, monkeypatch):
    monkeypatch.setattr("colosseum.games.artillery.game.draw_physics", lambda seed: BASE)
    assert {game: seen_in(nova, game) for game in PLAYS} == json.loads(GOLDEN.read_text())


def test_an_evaluations_tools_suit_any_provider_and_speak_of_no_ranking():
    for prompt in (api.prompt for api in APIS.values()):
        for schema in (prompts.tool_schema(prompt, tool) for tool in prompt.tools):
            assert schema["function"]["parameters"]["properties"]
            assert not re.search(r'today|rank|daily|"format"', json.dumps(schema))
