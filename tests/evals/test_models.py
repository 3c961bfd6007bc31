import signal
import subprocess

import pytest

from tests.support.cli import colosseum
from tests.support.marks import first_then_stress
from tests.support.provider import KEY
from tests.support.server import BIN, environment, free_port, wait_for

SMALL = ("--tiers", "1")


@pytest.mark.parametrize(
    "how",
    [[], ["--protocol", "text"], ["--view", "image"], ["--view=image", "--protocol=TEXT"]],
    ids=str,
)
def test_a_model_that_plays_well(evaluate, how):
    result = evaluate("stepwise", "--tiers", "1-2", "--input-price=2", "--output-price=10", *how)
    assert (result["score"], result["maps"], result["solved"], result["errors"]) == (100, 16, 16, 0)
    assert result["ci_low"] < 100 and result["input_tokens"] == 100 * result["turns"] > 1600
    assert result["cost"] == pytest.approx(result["turns"] * 300e-6)


@pytest.mark.parametrize("protocol", ["tools", "text"])
def test_artillery_scores_what_the_same_strategy_does_as_a_bot(evaluate, protocol):
    model = evaluate("good", "--game", "artillery", "--protocol", protocol)
    bot = evaluate(None, "--bot", "bracketing")
    assert model["learning_curve"] == bot["learning_curve"] and len(bot["learning_curve"]) == 10
    assert 0 < model["score"] == bot["score"] < 50


def test_slips_are_pointed_out_and_cost_only_turns(evaluate):
    result = evaluate("clumsy", *SMALL)
    assert (result["score"], result["turns"], result["unreadable"]) == (100, 8 * 4, 8 * 3)


@pytest.mark.parametrize(
    ("model", "fault", "ending"),
    [
        ("quitter", None, "resigned"),
        ("babbler", None, "no_valid_action"),
        ("starer", None, "looping"),
        ("good", "unreadable", "no_valid_action"),
        ("good", "length", "out_of_tokens"),
    ],
)
def test_a_models_own_failures_score_zero_with_their_reason(
    evaluate, provider, model, fault, ending
):
    provider.fault = lambda number, request: fault
    result = evaluate(model, *SMALL, "--max-tokens=10")
    assert (result["score"], result["errors"], result["endings"]) == (0, 0, {ending: 8})
    assert result["ci_high"] > 0 and result["turns"] <= 8 * 5


def test_passing_failures_are_retried_and_retry_after_is_honoured(evaluate, provider):
    provider.fault = lambda number, request: {1: "429", 3: "500", 5: "empty", 7: "cut"}.get(number)
    assert evaluate("good", *SMALL, "--concurrency=1")["score"] == 100
    assert len(provider.requests) == 12
    assert provider.requests[1][0] - provider.requests[0][0] >= 1  # The library's own wait is less.


@pytest.mark.parametrize("fault", ["500", "empty", "cut", "outage", "silent"])
def test_a_providers_failure_is_left_out_and_played_on_resume(evaluate, provider, fault):
    provider.fault = lambda number, request: fault if number > 5 else None
    broken = evaluate("good", *SMALL, "--retries=0", status=3)
    assert (broken["score"], broken["solved"], broken["errors"]) == (None, 5, 3)
    provider.fault = lambda number, request: None
    mended = evaluate(None, "--resume", broken["id"])
    assert (mended["solved"], mended["errors"], len(provider.requests)) == (8, 0, 11)


def test_a_wrong_address_key_or_model_stops_at_once_with_the_cause(arena, provider):
    def refusal(model, url, key=""):
        options = ["--model", model, "--base-url", url, "--concurrency=1"]
        return colosseum(
            arena.folder, "eval", *options, status=1, env={"OPENAI_API_KEY": key}
        ).output

    assert "Nothing answers" in refusal("good", f"http://127.0.0.1:{free_port()}/v1")
    assert "web page" in refusal("good", provider.url.removesuffix("/v1"))
    assert "does not exist" in refusal("nobody", provider.url)
    provider.fault = lambda number, request: "blind"
    assert "--view image" in refusal("good", provider.url)
    provider.needs_key = True
    message = refusal("good", provider.url, "sk-wrong-0123456789")
    assert "OPENAI_API_KEY" in message and "sk-wrong" not in message
    assert len(provider.requests) == 4 and arena.sql("SELECT * FROM evaluations") == []


def test_a_setting_that_cannot_fit_is_not_scored_as_the_models_failure(folder, provider):
    provider.fault = lambda number, request: "greedy"
    options = ["--model=good", "--base-url", provider.url, "--max-tokens=99999"]
    assert "lower --max-tokens" in colosseum(folder, "eval", *options, status=1).stderr


def test_the_key_is_never_stored_or_printed(evaluate, folder, provider):
    provider.needs_key = True
    provider.fault = lambda number, request: "500" if number > 20 else None
    options = ["--model", "babbler", "--base-url", provider.url, *SMALL, "--retries=0"]
    output = colosseum(folder, "eval", *options, status=3, env={"OPENAI_API_KEY": KEY}).output
    assert "Broken for [key]" in output and KEY not in output
    assert not any(
        KEY.encode() in file.read_bytes() for file in folder.rglob("*") if file.is_file()
    )
    report = (folder / "reports/eval-1.html").read_text()
    assert "&lt;script&gt;alert" in report and "<script>alert" not in report


@first_then_stress("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_loses_no_finished_map(arena, evaluate, provider, stop):
    def stall(number, request):
        if number == 4:
            wait_for(lambda: process.poll() is not None)

    provider.fault = stall
    command = [BIN / "colosseum", "eval", "--model=good", "--base-url", provider.url, *SMALL]
    process = subprocess.Popen([*command, "--concurrency=1"], env=environment(arena.folder))
    wait_for(lambda: len(provider.requests) == 4)
    process.send_signal(stop)
    assert process.wait(10) in (130, -9)
    assert evaluate(None, "--resume", "good")["solved"] == 8
    assert len(provider.requests) == 4 + 5
