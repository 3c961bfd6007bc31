"""What every registered game owes the run service, checked along its golden replay."""

import json
from pathlib import Path

import pytest
from pydantic_core import from_json, to_json

from colosseum.games.registry import GAMES


@pytest.mark.parametrize("name", GAMES)
def test_the_golden_replay(name):
    game = GAMES[name].versions[0]
    golden = json.loads((Path(__file__).parent / "golden" / f"{name}.json").read_text())
    layout, proof = game.generate(golden["recipe"])
    layout = from_json(to_json(layout))
    puzzle, reproven = game.load(layout, proof), game.load(layout, game.prove(layout))
    state = game.start(puzzle, "golden")
    assert game.result(state, 0) is None
    for action in golden["actions"].split(","):
        assert game.outcome(state, 0).status == "playing"
        assert game.apply(reproven, state, action) == game.apply(puzzle, state, action)
        state, _ = game.apply(puzzle, state, action)
        assert game.restore(from_json(to_json(state))) == state
        json.dumps(game.observe(game.load(layout, None), state, "text"), allow_nan=False)
    assert list(game.outcome(state, 60)) == golden["outcome"]
    assert game.result(state, 60).sort_key >= 0
