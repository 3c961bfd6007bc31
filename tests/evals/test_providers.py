"""Each provider's wire format, and where its key goes."""

import json
import subprocess
import sys
from contextlib import closing

import pytest

from colosseum.evals.providers import PROVIDERS
from colosseum.wire.registry import APIS
from tests.support import endpoints
from tests.support.cli import colosseum
from tests.support.endpoints import THOUGHT, Endpoint, as_chat, error
from tests.support.provider import KEY
from tests.support.server import environment

CHAT, EFFORT = "/chat/completions", '"reasoning_effort": "low"'
# A model, its stand-in, the path, how the effort is sent, and what of its thinking must come back.
FORMATS = {
    "openai": ("gpt-5", as_chat, CHAT, EFFORT, THOUGHT),
    "openai-responses": (
        "gpt-6.1-sol",
        endpoints.as_responses,
        "/responses",
        '"effort": "low"',
        "c2ln",
    ),
    "anthropic": (
        "claude-sonnet-5-5",
        endpoints.as_anthropic,
        "/v1/messages",
        '"effort": "low"',
        "c2ln",
    ),
    "gemini": ("gemini-3.5-flash", endpoints.as_gemini, ":generateContent", "LOW", "c2ln"),
    "openrouter": ("openai/gpt-5", endpoints.as_openrouter, CHAT, '"effort": "low"', "c2ln"),
    "deepseek": ("deepseek-v4-pro", as_chat, CHAT, EFFORT, THOUGHT),
    "ollama": ("qwen3", lambda request: as_chat(request, "reasoning"), CHAT, EFFORT, THOUGHT),
    "vllm": ("Qwen/Qwen3-8B", as_chat, CHAT, EFFORT, THOUGHT),
    "llama.cpp": ("local", as_chat, CHAT, EFFORT, THOUGHT),
}


def stored(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


@pytest.mark.parametrize("name", PROVIDERS)
def test_every_provider_plays_reasons_and_is_priced(ask, endpoint, folder, name):
    model, endpoint.answer, path, effort, echo = FORMATS[name]
    options = ["--provider", name, "--reasoning-effort=low", "--api-key-env=MINE"]
    options += ["--system-prompt=-", '--extra-body={"mine": 1}']
    result = json.loads(ask(*options, model=model, stdin="Be bold.", env={"MINE": KEY}).stdout)
    turns, last = len(endpoint.seen), endpoint.seen[-1]
    assert (result["score"], result["turns"], result["unreadable"]) == (100, turns, 0)
    tokens = [result[f"{kind}_tokens"] / turns for kind in ("input", "cached", "output")]
    assert tokens == [1000, 400, 50] and turns > 1
    assert result["reasoning_tokens"] == (0 if name == "anthropic" else 30 * turns)
    assert (result["cost"] is None) == (name in ("ollama", "vllm", "llama.cpp"))
    assert path in last.path and KEY in last.headers and last.body["mine"] == 1
    assert [word for word in (effort, echo, "Be bold.") if word not in json.dumps(last.body)] == []
    transcript = json.loads(colosseum(folder, "evals", "export", 1).stdout.splitlines()[-1])
    assert transcript["transcript"][2]["reasoning"] == THOUGHT
    assert KEY.encode() not in stored(folder)


def test_the_rules_and_the_users_prompt_are_the_system_message(ask, endpoint):
    ask("--system-prompt=-", stdin="Be bold.")
    first = endpoint.seen[-1].body["messages"][0]
    assert first["role"] == "system" and first["content"].endswith("\n\nBe bold.")
    assert first["content"].startswith(APIS["sokoban"].prompt.briefing)


def test_cost_counts_cached_and_reasoning_tokens(ask):
    result = json.loads(ask(model="gpt-5").stdout)
    assert result["cost"] == pytest.approx(result["turns"] * (600 * 1.25 + 50 + 50 * 10) / 1e6)


def test_options_are_sent_only_where_given_and_as_given(ask, endpoint):
    ask()
    assert endpoint.seen[0].body.keys() == {"model", "messages", "tools", "tool_choice", "stream"}
    ask("--temperature=0", "--max-tokens=77", model="gpt-5")
    assert (endpoint.seen[-1].body["temperature"], endpoint.seen[-1].body["max_tokens"]) == (0, 77)


@pytest.mark.filterwarnings("ignore:Sampling parameters")
@pytest.mark.parametrize(
    ("provider", "model", "option"),
    [
        ("openai-responses", "gpt-6.1-sol", "--temperature"),
        ("gemini", "gemini-2.0-flash", "--reasoning-effort"),
    ],
)
def test_an_option_that_would_not_be_sent_is_refused(ask, endpoint, provider, model, option):
    value = "0" if option == "--temperature" else "low"
    assert option in ask("--provider", provider, option, value, model=model, status=1).stderr
    assert endpoint.seen == []


def test_a_name_that_the_provider_cannot_have_is_refused(ask, endpoint):
    assert "Check --model" in ask("--provider=openrouter", model="qwen3", status=1).stderr
    assert endpoint.seen == []


def test_only_the_chosen_sdk_is_loaded(folder, endpoint):
    script = "import sys, colosseum.cli as c; c.main(standalone_mode=False); print(*sys.modules)"
    options = ["eval", "--model=m", "--base-url", endpoint.url, "--tiers=1", "--maps=1"]
    command = [sys.executable, "-c", script, *options]
    loaded = subprocess.check_output(command, env=environment(folder), text=True).split()
    assert {"openai", "anthropic", "google.genai"} & set(loaded) == {"openai"}


@pytest.mark.parametrize("name", ["anthropic", "gemini", "openrouter", "deepseek", "ollama"])
def test_a_providers_key_does_not_follow_base_url(ask, endpoint, name):
    endpoint.answer = lambda request: error(401, "No key")
    keys = {variable: KEY for each in PROVIDERS.values() for variable in each.key_variables}
    refusal = ask("--provider", name, model=FORMATS[name][0], env=keys, status=1).stderr
    assert "--api-key-env" in refusal and KEY not in str(endpoint.seen[0])


def test_a_key_goes_to_the_address_set_beside_it(folder, endpoint):
    endpoint.answer = endpoints.as_anthropic
    both = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": endpoint.url}
    options = ["--provider=anthropic", "--model=claude-sonnet-5-5", "--tiers=1", "--maps=1"]
    colosseum(folder, "eval", *options, env=both)
    assert KEY in endpoint.seen[0].headers and endpoint.seen[0].path.startswith("/v1/messages")


def test_a_redirect_is_not_followed(ask, endpoint):
    with closing(Endpoint()) as other:
        endpoint.answer = lambda request: (307, b"", {"Location": other.url})
        for name in ("openai", "anthropic", "gemini"):
            options = ["--provider", name, "--api-key-env=MINE"]
            assert f"redirects to {other.url}" in ask(*options, env={"MINE": KEY}, status=1).stderr
        assert other.seen == []


def test_resume_keeps_a_new_address_and_withholds_a_key_set_for_another(ask, endpoint, folder):
    with closing(Endpoint()) as new:
        endpoint.answer = new.answer = lambda request: error(503, "Down")
        ask(status=3)
        resume, key = ["eval", "--resume=1", "--retries=0"], {"OPENAI_API_KEY": KEY}
        colosseum(folder, *resume, "--base-url", new.url, env=key, status=3)
        colosseum(folder, *resume, env=key, status=3)
        colosseum(folder, *resume, env=key | {"OPENAI_BASE_URL": endpoint.url}, status=3)
    assert [KEY in each.headers for each in new.seen] == [True, True, False]
    assert len(endpoint.seen) == 1


def test_resume_at_the_usual_address_ignores_the_variable(folder, endpoint, monkeypatch):
    monkeypatch.setitem(PROVIDERS, "openai", PROVIDERS["openai"]._replace(address=endpoint.url))
    endpoint.answer = lambda request: error(503, "Down")
    colosseum(folder, "eval", "--model=m", "--tiers=1", "--maps=1", "--retries=0", status=3)
    endpoint.answer = as_chat
    with closing(Endpoint()) as other:
        both = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": other.url}
        colosseum(folder, "eval", "--resume=1", env=both)
    assert other.seen == [] and KEY not in str(endpoint.seen)


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--extra-body", '{"messages": []}', "--system-prompt"),
        ("--extra-body", '{"api_key": "hunter2"}', "a key"),
        ("--extra-body", '{"a": [{"headers": {"Authorization": "hunter2"}}]}', "a key"),
        ("--extra-body", '{"user": "hunter2-0123456789"}', "a key"),
        ("--extra-body", '{"top_p": NaN}', "JSON object"),
        ("--label", "hunter2-0123456789", "a key"),
        ("--api-key-env", "hunter2", "name of a variable"),
        ("--base-url", "http://[::1", "give an address"),
        ("--base-url", "http://localhost:port/v1", "give an address"),
    ],
)
def test_bad_options_are_refused_and_not_stored(ask, endpoint, folder, option, value, cause):
    refusal = ask(option, value, env={"OPENAI_API_KEY": "hunter2-0123456789"}, status=2).stderr
    assert cause in refusal and "hunter2" not in refusal
    assert b"hunter2" not in stored(folder) and endpoint.seen == []
