"""Whose fault a failure is: the model's, the provider's or the set-up's."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from pydantic_ai import exceptions as errors
from pydantic_ai.messages import ModelResponse

from colosseum.games.protocol import Json
from colosseum.services.evaluations.plan import Plan

OUT_OF_CONTEXT, OUT_OF_TOKENS = "out_of_context", "out_of_tokens"
LEAST_PROMPT = 200  # No prompt has fewer tokens, so a lower count is a placeholder.
_MOST_CHARACTERS_A_TOKEN = 8
_MORE_CONTEXT = (
    "Give the server a larger context (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: --ctx-size;"
    " vLLM: --max-model-len)"
)
_CAPS = re.compile(r"max_?(completion_|output_?|new_)?tokens|n(um)?_predict", re.IGNORECASE)

# Servers agree on no codes for these, and the library knows only some of their words.
_CONTEXT_FULL = re.compile(
    r"context[ _](length|size|window)|maximum context|(prompt|input) is too long|max_model_len"
    r"|token count.*exceeds|maximum (model|prompt) length|context overflow",
    re.IGNORECASE,
)
_BOTCHED_CALL = re.compile(
    r"tool_use_failed|(error parsing|failed to parse) tool call|malformed_function_call"
    r"|unexpected_tool_call|failed to parse input at pos|does not match the expected .*format",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(r"credit balance|insufficient[ _](balance|credits|quota)", re.IGNORECASE)
_SERVER_GAVE_UP = re.compile(r"error|filter|insufficient|abort|cancel|other", re.IGNORECASE)


class ProviderFault(Exception):
    """A failure that may pass. It is tried again, and then left for a resume."""

    def __init__(self, words: str, wait: float | None = None) -> None:
        super().__init__(words)
        self.wait = wait


class SetupFault(Exception):
    """A failure that stops the evaluation. Its message says what to change."""


class ContextFull(Exception):
    """The conversation has outgrown the model's context."""


class BotchedCall(Exception):
    """The server could not read the model's tool call, which makes the turn unreadable."""


class Failure(NamedTuple):
    """A request that brought no reply."""

    error: Exception
    words: str  # The server's own, where it gave any.
    status: int | None  # None for an error inside a 200.

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        """Return what an error from the library says."""
        body = getattr(error, "body", None)
        status = getattr(error, "status_code", None)
        if isinstance(body, str):
            body = _parsed(body)
        inner = body.get("error") if isinstance(body, dict) else None
        if status is None and isinstance(inner, dict) and isinstance(inner.get("code"), int):
            status = inner["code"]
        if inner or (body and (status or isinstance(body, str))):
            words = str(inner or body)
        elif isinstance(error, errors.ModelAPIError) and not body:
            words = f"{error} {list(_causes(error))[-1] if error.__cause__ else ''}"
        else:
            words = "The reply was empty, cut short or not in the provider's format."
        return cls(error, f"{status}: {words}" if status else words, status)

    @property
    def is_refusal(self) -> bool:
        """Whether the request itself may be at fault. llama.cpp and Ollama say so with a 500."""
        is_lost = isinstance(self.error, errors.ModelConnectionError)
        return self.status in (None, 400, 413, 422, 500) and not is_lost


def blame(failure: Failure, is_first_turn: bool, has_answered: bool, key_advice: str) -> Exception:
    """Return the fault behind a failure. `has_answered` is for the endpoint, in any run."""
    error, words, status = failure
    if stop := next((each for each in _causes(error) if isinstance(each, SetupFault)), None):
        return stop
    if failure.is_refusal and _BOTCHED_CALL.search(words):
        return BotchedCall()
    is_full = isinstance(error, errors.ModelContextWindowExceededError)
    if failure.is_refusal and (is_full or _CONTEXT_FULL.search(words)):
        if is_first_turn:
            advice = f"The first prompt does not fit. {_MORE_CONTEXT}, or lower --max-tokens."
            return SetupFault(f"{advice} {words}")
        if is_full or status != 500:  # llama.cpp sends a 500 when other runs have filled its cache.
            return ContextFull()
    is_spent = isinstance(error, errors.ModelQuotaExceededError) or status == 402
    if is_spent or _NO_CREDIT.search(words):
        return SetupFault(f"The account is out of credit or quota. {words}")
    is_denied = isinstance(error, errors.ModelAuthenticationError)
    if status == 401 or (is_denied and not has_answered):
        return SetupFault(f"It refused the key. {key_advice} {words}")
    if status in (404, 405):
        return SetupFault(f"Check --model and --base-url (most end in /v1). {words}")
    if not has_answered and (advice := _advice_at_the_start(failure)):
        return SetupFault(advice)
    return ProviderFault(words, getattr(error, "retry_after", None))


def _advice_at_the_start(failure: Failure) -> str:
    """Return what to change if an endpoint that has never answered never will."""
    error, words, status = failure
    if getattr(error, "phase", None) == "connect":
        return f"Nothing answers there ({words.strip()}). Check --base-url."
    if words.lstrip().startswith("<"):
        return "It answered with a web page. Check --base-url: most end in /v1."
    if "Unexpected endpoint" in words:
        return f"Check --base-url: most end in /v1. {words}"
    is_rejected = isinstance(error, errors.ModelRequestRejectedError) or status in (400, 422)
    if not (is_rejected or (failure.is_refusal and re.search("not support|requires --", words))):
        return ""
    advice = {
        "OpenAIResponsesModel|/responses": "Use --provider openai-responses.",
        "image|vision|multimodal": "It cannot take --view image.",
        "tool|function": "Turn on the server's tool calls, or use --protocol text.",
        "temperature": "Leave out --temperature.",
        "reasoning|thinking|effort": "Check --reasoning-effort.",
        _CAPS.pattern: "Lower --max-tokens.",
    }
    fitting = (text for about, text in advice.items() if re.search(about, words, re.IGNORECASE))
    return f"It refused the request. {next(fitting, 'Check --model and --extra-body.')} {words}"


def ending_of(reply: ModelResponse, plan: Plan, is_first_turn: bool) -> str | None:
    """Return how a reply ends the run, or None to play it. Raise if it is not the model's own."""
    details = reply.provider_details or {}
    reason = str(details.get("finish_reason") or reply.finish_reason or "")
    if _BOTCHED_CALL.search(reason) or (details.get("refusal") and reason != "refusal"):
        return None
    if "context_window" in reason or reason == "model_length":
        if is_first_turn:
            raise SetupFault(f"The first reply does not fit. {_MORE_CONTEXT}.")
        return OUT_OF_CONTEXT
    if reply.finish_reason == "length" or reason.lower() == "max_tokens":
        return _cut_off(reply, _chosen_cap(plan), is_first_turn)
    if reply.finish_reason in ("error", "content_filter") or _SERVER_GAVE_UP.search(reason):
        raise ProviderFault(f"The provider ended the reply: {reason}.")
    # A model that chooses to say nothing still produces a token.
    said = reply.text or reply.thinking or reply.tool_calls
    if not (said or reply.usage.output_tokens or reply.usage.unmeasured_requests):
        raise ProviderFault("The reply was empty, and had no tokens.")
    return None


def _cut_off(reply: ModelResponse, cap: int | None, is_first_turn: bool) -> str:
    """Return the ending for a reply that was cut off, unless the limit was the server's own."""
    count = reply.usage.output_tokens
    cause = f"The server cut a reply off after {count} tokens"
    if cap is None:
        raise SetupFault(f"{cause}, at a limit of its own. Choose one with --max-tokens.")
    if reply.usage.input_tokens < LEAST_PROMPT or count >= 0.9 * cap:
        return OUT_OF_TOKENS
    is_round = count % 256 == 0 or count % 500 == 0  # As a cap is, and the room left seldom is.
    if is_first_turn or is_round:
        advice = f"{_MORE_CONTEXT} or a higher limit on replies, or lower --max-tokens."
        raise SetupFault(f"{cause}, short of the {cap} that you chose. {advice}")
    return OUT_OF_CONTEXT


def _chosen_cap(plan: Plan) -> int | None:
    return next(_caps_in(plan.extra_body), plan.max_tokens)


def _caps_in(options: Json) -> Iterator[int]:
    for name, value in options.items():
        if isinstance(value, dict):
            yield from _caps_in(value)
        elif _CAPS.fullmatch(name) and isinstance(value, int) and value > 0:
            yield value


def check_all_was_read(count: int, earlier: list[int], characters: int) -> None:
    """Raise if a prompt's count of tokens shows that the server dropped some of it.

    `earlier` has the counts of prompts that this one contains.
    """
    if earlier:  # A count that never changes is a placeholder.
        is_short = count < earlier[-1] or earlier[0] < earlier[-1] == count
    else:
        is_short = count > 1000 and count * _MOST_CHARACTERS_A_TOKEN < characters
    if is_short and count >= LEAST_PROMPT:
        cause = f"The server dropped part of the conversation, and read only {count} tokens."
        raise SetupFault(f"{cause} {_MORE_CONTEXT}.")


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
