import json

import pytest

from tests.support.cli import colosseum


@pytest.fixture
def evaluate(folder, provider):
    """Runs `colosseum eval` against the fake provider, and returns its JSON."""

    def run(model, *options, **checks):
        who = ["--model", model, "--base-url", provider.url] if model else []
        return json.loads(colosseum(folder, "eval", *who, *options, "--json", **checks).stdout)

    return run
