"""An OpenAI-compatible endpoint, with each failure put down to whoever caused it."""

import os
import re
import time
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from colosseum.errors import Refusal
from colosseum.games.protocol import Json
from colosseum.services.evaluations.plan import Plan
from colosseum.text import one_line

try:
    import openai
except ImportError:
    _ADVICE = "Evaluating a model needs the eval extra. In the checkout: pip install '.[eval]'"
    raise Refusal("missing_extra", _ADVICE) from None

# Servers agree on no code for this. These are OpenAI's, vLLM's, llama.cpp's and others' words.
_CONTEXT_FULL = re.compile(
    r"context[ _](length|size|window)|maximum context|prompt is too long|max_model_len"
    r"|token count.*exceeds",
    re.IGNORECASE,
)


class ProviderFailure(Exception):
    """Not the model's doing: left out of the score, and tried again on resume."""


class ModelFailure(Exception):
    """The model's own doing. Its argument is how the run ended."""


class Reply(NamedTuple):
    message: Json
    cut_off: bool
    input_tokens: int
    output_tokens: int
    seconds: float


class _Choice(BaseModel):
    message: Json
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def _is_the_models(choice: _Choice, usage: _Usage) -> bool:
    """A model that chooses to say nothing still produces a token."""
    said = choice.message.get("content") or choice.message.get("tool_calls")
    never_ran = not said and usage.completion_tokens == 0 and choice.finish_reason != "length"
    return not never_ran and choice.finish_reason not in ("error", "content_filter")


class Provider:
    def __init__(self, plan: Plan, retries: int, timeout: float) -> None:
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key or plan.base_url):
            raise Refusal("no_key", "Set OPENAI_API_KEY, or give a local server's --base-url.")
        self._retries, self._has_answered = retries, False
        # The library retries 408, 409, 429, 5xx and lost connections, and honours Retry-After.
        self._client = openai.OpenAI(
            api_key=self._key or "none",
            base_url=plan.base_url,
            max_retries=retries,
            timeout=timeout,
        )
        options = {
            "model": plan.model,
            "temperature": plan.temperature,
            "max_tokens": plan.max_tokens,
        }
        self._options = {k: v for k, v in options.items() if v is not None} | plan.extra_body
        self._check_address()

    def redact(self, text: str) -> str:
        # A placeholder such as "x" or "ollama" is no secret, and could match ordinary words.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

    def complete(self, messages: list[Json], tools: list[Json]) -> Reply:
        body = self._options | {"messages": messages} | ({"tools": tools} if tools else {})
        began = time.perf_counter()
        for attempt in range(self._retries + 1):  # The library does not retry a malformed 200.
            time.sleep(0.25 * attempt)
            with suppress(ValueError):
                completion = _Completion.model_validate(self._post(body))
                choice, usage = completion.choices[0], completion.usage or _Usage()
                if _is_the_models(choice, usage):
                    self._has_answered = True
                    tokens = usage.prompt_tokens or 0, usage.completion_tokens or 0
                    cut_off = choice.finish_reason == "length"
                    return Reply(choice.message, cut_off, *tokens, time.perf_counter() - began)
        raise ProviderFailure("The reply was empty, cut short, filtered or not a chat completion.")

    def _post(self, body: Json) -> Any:
        try:
            # `create` would walk and copy the whole conversation on every turn.
            answer = self._client.post("/chat/completions", cast_to=object, body=body)
        except openai.APIStatusError as error:
            if error.code == "tool_use_failed":  # The server could not read the model's call.
                return {"choices": [{"message": {"role": "assistant", "content": ""}}]}
            raise self._blame(error) from None
        except openai.APIError as error:
            raise ProviderFailure(self._words(f"{error} {error.__cause__ or ''}")) from None
        if isinstance(answer, str) and answer.lstrip().startswith("<") and not self._has_answered:
            raise self._stop("It answered with a web page. Check --base-url: most end in /v1.")
        return answer

    def _blame(self, error: openai.APIStatusError) -> Exception:
        status, words = error.status_code, self._words(error.message)
        if status in (400, 413, 422) and _CONTEXT_FULL.search(words):
            if "max_tokens" in words and "max_tokens" in self._options and not self._has_answered:
                return self._stop(f"Lower --max-tokens. {words}")
            return ModelFailure("out_of_context")
        if status == 401 or (status == 403 and not self._has_answered):
            return self._stop(f"It refused the key. Check OPENAI_API_KEY. {words}")
        if status in (404, 405):
            return self._stop(f"Check --model and --base-url (most end in /v1). {words}")
        # llama.cpp reports what a model cannot do as a 500.
        if (status in (400, 422) or "not supported" in words) and not self._has_answered:
            advice = "Check --model. Some need --protocol text, or cannot take --view image."
            return self._stop(f"It refused the request. {advice} {words}")
        return ProviderFailure(words)

    def _check_address(self) -> None:
        """Retries would hide a wrong address for many seconds. Any HTTP answer will do here."""
        try:
            self._client.with_options(max_retries=0, timeout=10).get("/models", cast_to=bytes)
        except openai.APIConnectionError as error:
            cause = self._words(str(error.__cause__ or error))
            raise self._stop(f"Nothing answers there ({cause}). Check --base-url.") from None
        except openai.APIStatusError:
            pass

    def _stop(self, cause: str) -> Refusal:
        return Refusal("provider_refused", f"Cannot use {self._client.base_url}. {cause}")

    def _words(self, text: str) -> str:
        return one_line(self.redact(text))[:400]
