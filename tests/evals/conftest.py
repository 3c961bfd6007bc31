import json
from contextlib import closing

import pytest

from colosseum.evals.providers import PROVIDERS
from tests.support.cli import colosseum
from tests.support.endpoints import Endpoint


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    """A command run in this process would see the developer's own keys and addresses."""
    for each in PROVIDERS.values():
        for variable in filter(None, [*each.key_variables, each.address_variable]):
            monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def endpoint():
    with closing(Endpoint()) as server:
        yield server


@pytest.fixture
def ask(folder, endpoint):
    """Runs `colosseum eval` on one map against the scripted endpoint."""

    def run(*options, model="m", **checks):
        where = ["--model", model, "--base-url", endpoint.url, "--tiers=1", "--maps=1"]
        return colosseum(folder, "eval", *where, "--retries=0", "--json", *options, **checks)

    return run


@pytest.fixture
def evaluate(folder, provider):
    """Runs `colosseum eval` against the fake provider, and returns its JSON."""

    def run(model, *options, **checks):
        who = ["--model", model, "--base-url", provider.url] if model else []
        return json.loads(colosseum(folder, "eval", *who, *options, "--json", **checks).stdout)

    return run
