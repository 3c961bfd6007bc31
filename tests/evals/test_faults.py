"""Whose fault each failure is, and that no paid turn is lost to one."""

import json
import signal
import subprocess
import time

import pytest

from colosseum.services.evaluations.episodes import Journal
from tests.support.cli import colosseum
from tests.support.endpoints import as_chat, chat, chat_stream, error, step
from tests.support.marks import first_then_stress
from tests.support.provider import call, play_well, say
from tests.support.server import BIN, environment, wait_for

VLLM = "maximum context length is 16384 tokens. However, you requested 32900 tokens"
LLAMA = "request (700 tokens) exceeds the available context size (256 tokens), try increasing it"
LM_STUDIO = "Trying to keep the first 5000 tokens when context the overflows. However, the model is loaded with context length of only 4096 tokens"  # noqa: E501


def turn(request):
    return sum(each["role"] == "assistant" for each in request["messages"])


def later(answer):
    """Plays one step, and then answers so."""
    return lambda request: answer if turn(request) else chat(step(request))


def result_of(run):
    return json.loads(run.stdout)


@pytest.mark.parametrize(
    ("answer", "options", "advice"),
    [
        (error(400, VLLM), [], "--max-model-len"),
        (error(400, LLAMA), [], "--ctx-size"),
        ((200, {"error": LM_STUDIO}), [], "first prompt does not fit"),
        (chat(say("Hm"), "length", completion=2048), [], "Choose one with --max-tokens"),
        (chat(say("Hm"), "length", completion=2048), ["--max-tokens=9000"], "short of the 9000"),
        (error(402, "Insufficient Balance"), [], "out of credit"),
        (error(429, "Check your plan", code="insufficient_quota"), [], "out of credit"),
        ((200, {"error": {"code": 402, "message": "Top up"}}), [], "out of credit"),
        ((400, [{"error": {"code": 400, "message": "Unknown name x"}}]), [], "Unknown name x"),
        (error(400, "m does not support tools"), [], "--protocol text"),
    ],
)
def test_a_set_up_fault_stops_at_once_with_advice(ask, endpoint, answer, options, advice):
    endpoint.answer = lambda request: answer
    run = ask("--maps=3", "--retries=4", "--concurrency=1", *options, status=1)
    assert advice in run.stderr and run.stdout == "" and len(endpoint.seen) == 1


@pytest.mark.parametrize(
    ("answer", "options", "ending"),
    [
        (error(400, VLLM), [], "out_of_context"),
        ((200, {"error": LM_STUDIO}), [], "out_of_context"),
        (chat(say("Hm"), "length", 950, 74), ["--max-tokens=500"], "out_of_context"),
        (chat(say("Hm"), "length", 950, 500), ["--max-tokens=500"], "out_of_tokens"),
        (chat(say("Hm"), "length", 950, 64), ['--extra-body={"max_tokens": 64}'], "out_of_tokens"),
        (error(500, "error parsing tool call: raw='{'"), [], "no_valid_action"),
        (
            chat(None, "function_call_filter: MALFORMED_FUNCTION_CALL", 900, 0),
            [],
            "no_valid_action",
        ),
        (chat({"refusal": "I will not."}), [], "no_valid_action"),
        (chat({"tool_calls": [{"function": {"arguments": [1]}}]}), [], "no_valid_action"),
        (chat(call("no such tool!", '{"a": NaN}')), [], "no_valid_action"),
        (chat(say("\ud83d")), [], "no_valid_action"),
    ],
)
def test_the_models_own_fault_scores_zero(ask, endpoint, answer, options, ending):
    endpoint.answer = later(answer)
    result = result_of(ask(*options))
    assert (result["score"], result["endings"]) == (0, {ending: 1})
    assert result["unreadable"] == (5 if ending == "no_valid_action" else 0)


def test_geminis_malformed_call_is_the_models_and_its_filter_is_not(ask, endpoint):
    def ended(reason):
        return lambda request: (200, {"candidates": [{"finishReason": reason}]})

    endpoint.answer = ended("MALFORMED_FUNCTION_CALL")
    assert result_of(ask("--provider=gemini"))["endings"] == {"no_valid_action": 1}
    endpoint.answer = ended("RECITATION")
    assert "RECITATION" in ask("--provider=gemini", status=3).output


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (chat(say("Up"), "insufficient_system_resource"), "insufficient_system_resource"),
        (chat(None, "content_filter: RECITATION"), "RECITATION"),
        ((503, [{"error": {"code": 503, "message": "It is overloaded"}}]), "It is overloaded"),
        ((200, {"error": {"code": 502, "message": "Upstream fell over"}}), "Upstream fell over"),
        (error(500, "Context size has been exceeded."), "has been exceeded"),
        ((200, {"choices": [None]}), "format"),
        ((200, [1]), "format"),
    ],
)
def test_the_providers_fault_gives_no_score_and_shows_its_words(ask, endpoint, answer, words):
    endpoint.answer = later(answer)
    run = ask(status=3)
    assert result_of(run)["score"] is None and words in run.output


def test_keep_alive_newlines_do_not_put_off_the_timeout(ask, endpoint):
    def slowly(request):
        for _ in range(40):
            time.sleep(0.05)
            yield b"\n"
        yield json.dumps(as_chat(request)[1]).encode()

    endpoint.answer = lambda request: (200, slowly(request))
    assert "--timeout" in ask("--timeout=0.5", status=3).output


def roles(request):
    return " ".join(each["role"] for each in request["messages"])


@pytest.mark.parametrize(
    ("is_wrong", "words", "option"),
    [
        (
            lambda request: "max_completion_tokens" not in request,
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            "--max-tokens=500",
        ),
        (
            lambda request: (
                sum("reasoning_content" in m for m in request["messages"]) < turn(request)
            ),
            "The `reasoning_content` in the thinking mode must be passed back to the API.",
            "--view=text",
        ),
        (
            lambda request: "tool user" in roles(request),
            "Unexpected role 'user' after role 'tool'",
            "--view=image",
        ),
        (
            lambda request: not roles(request).startswith("user") or "user user" in roles(request),
            "System role not supported",
            "--protocol=text",
        ),
    ],
)
def test_a_server_that_wants_another_shape_gets_it(ask, endpoint, is_wrong, words, option):
    endpoint.answer = lambda request: (
        error(400, words) if is_wrong(request) else chat(step(request, reasoning_content=""))
    )
    result = result_of(ask(option, "--maps=2", "--concurrency=1"))
    assert (result["score"], result["turns"]) == (100, len(endpoint.seen) - 1)
    assert "playing Sokoban" in json.dumps(endpoint.seen[-1].body)


@pytest.mark.parametrize(
    ("refusal", "options"),
    [
        ("This model only support stream mode, please enable the stream parameter", []),
        ("parameter.enable_thinking must be set to false for non-streaming calls", []),
        (None, []),
        (None, ['--extra-body={"stream": true}']),
    ],
)
def test_a_server_that_only_streams(ask, endpoint, refusal, options):
    endpoint.answer = lambda request: (
        error(400, refusal) if refusal and not request["stream"] else chat_stream(step(request))
    )
    result = result_of(ask(*options))
    assert (result["score"], result["output_tokens"]) == (100, 20 * result["turns"])


def test_thinking_that_shows_only_in_the_total_is_output(ask, endpoint):
    endpoint.answer = lambda request: chat(play_well(request), total_tokens=8920)
    result = result_of(ask())
    assert (result["output_tokens"], result["reasoning_tokens"]) == (8020, 8000)


@pytest.mark.parametrize("counts", [[900, 1000, 980], [900, 1024, 1024]])
def test_a_server_that_drops_old_messages_is_noticed(ask, endpoint, counts):
    endpoint.answer = lambda request: chat(step(request), prompt=counts[turn(request)])
    assert "OLLAMA_CONTEXT_LENGTH" in ask(status=1).stderr


def test_dropped_reasoning_is_not_taken_for_dropped_messages(ask, endpoint):
    look, counts = call("get_state", {}), [900, 5000, 9000, 1100]
    replies = [look, look, say("Hm."), call("move_action", {"resign": True})]
    endpoint.answer = lambda request: chat(replies[turn(request)], prompt=counts[turn(request)])
    assert result_of(ask())["endings"] == {"resigned": 1}


def test_a_cap_can_be_chosen_on_resume_and_the_cut_reply_is_paid_for(ask, endpoint, folder):
    endpoint.answer = later(chat(say("Hm"), "length", completion=2048))
    assert "--resume 1" in ask(status=1).stderr
    endpoint.answer = lambda request: chat(step(request))
    result = result_of(colosseum(folder, "eval", "--resume=1", "--max-tokens=9000", "--json"))
    assert result["score"] == 100
    assert result["output_tokens"] == 2048 + 20 * (len(endpoint.seen) - 1)


@first_then_stress("stop", [signal.SIGKILL, signal.SIGINT])
def test_resume_goes_on_inside_the_run(folder, endpoint, evaluate, stop):
    def answer(request):
        if len(endpoint.seen) == 12:
            process.send_signal(stop)
            process.wait(20)
        return chat(play_well(request))

    endpoint.answer, options = answer, ["--game=artillery", "--maps=1"]
    command = [BIN / "colosseum", "eval", "--model=m", "--base-url", endpoint.url, *options]
    process = subprocess.Popen(command, env=environment(folder))
    wait_for(lambda: process.poll() is not None)
    result = evaluate(None, "--resume=1")
    assert endpoint.seen[11].body == endpoint.seen[12].body
    assert result["turns"] == len(endpoint.seen) - 1
    assert result["score"] == evaluate(None, "--bot=bracketing", *options)["score"]


def test_a_crash_while_a_reply_is_played_neither_loses_nor_repeats_it(
    ask, endpoint, evaluate, monkeypatch
):
    def add(journal, *entries, **usage):
        if entries[0]["role"] == "tool" and len(endpoint.seen) == 2:
            raise OSError("Power cut")
        real(journal, *entries, **usage)

    real = Journal.add
    with monkeypatch.context() as patched:
        patched.setattr(Journal, "add", add)
        ask(status=1)
    result = evaluate(None, "--resume=1")
    assert (result["score"], result["turns"]) == (100, len(endpoint.seen))
    assert [turn(each.body) for each in endpoint.seen] == list(range(result["turns"]))


def test_the_line_printed_after_provider_errors_finishes_the_evaluation(ask, endpoint, folder):
    keys = {"MY_KEY": "a-key-for-this-server"}
    endpoint.answer = lambda request: error(503, "Busy")
    stopped = ask("--api-key-env=MY_KEY", "--timeout=900", env=keys, status=3)
    line = stopped.stderr.partition("Go on with: colosseum ")[2].strip()
    assert line == "eval --resume 1 --api-key-env MY_KEY --timeout 900"
    endpoint.answer = lambda request: chat(step(request))
    colosseum(folder, *line.split(), env=keys)
    assert keys["MY_KEY"] in endpoint.seen[-1].headers
