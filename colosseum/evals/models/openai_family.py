"""The providers that speak OpenAI's formats."""

import json
from collections.abc import Collection
from typing import Any

from httpx2 import AsyncClient
from openai import AsyncOpenAI
from openai.types.chat import ChatCompletion
from pydantic_ai.models import Model
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.models.openrouter import OpenRouterModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.deepseek import DeepSeekProvider
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
from pydantic_ai.providers.openrouter import OpenRouterProvider

from colosseum.evals import providers
from colosseum.evals.models.quirks import Quirk
from colosseum.games.protocol import Json


def model_of(
    dialect: str, name: str, address: str, key: str, http: AsyncClient, quirks: Collection[Quirk]
) -> Model:
    """Return the model of that name at a provider of this family."""
    client = AsyncOpenAI(base_url=address, api_key=key, http_client=http)
    if dialect == "openai-responses":
        return OpenAIResponsesModel(name, provider=OpenAIProvider(openai_client=client))
    if dialect == "openrouter":
        return OpenRouterModel(name, provider=OpenRouterProvider(openai_client=client))
    if providers.host_of(address) == "openai":
        return OpenAIChatModel(name, provider=OpenAIProvider(openai_client=client))
    profile = OpenAIModelProfile(
        openai_chat_supports_max_completion_tokens=Quirk.COMPLETION_TOKENS in quirks,
        openai_chat_completion_tokens_omit_reasoning=True,
        openai_chat_streaming_requires_finish_reason=True,
    )
    chat = _EchoingChat if Quirk.ECHO_REASONING in quirks else _LenientChat
    if dialect == "deepseek":
        return chat(name, provider=DeepSeekProvider(openai_client=client), profile=profile)
    # Any model can be served under any name, so nothing is assumed from the name.
    server = OpenAICompatibleProvider(dialect, openai_client=client, profile=lambda _: profile)
    return chat(name, provider=server)


class _LenientChat(OpenAIChatModel):
    """Reads what small servers send. A model's botched call must not pass for a broken reply."""

    def validate_completion(self, response: ChatCompletion) -> Any:
        body = response.to_dict(warnings=False)
        if choices := _listed(body.get("choices")):
            usual = {"id": "", "model": self.model_name}
            body = usual | _given(body) | {"object": "chat.completion", "created": 0}
            body["choices"] = [_choice(choices[0])]
            if isinstance(usage := body.get("usage"), dict):
                body["usage"] = _usage(_given(usage))
        return super().validate_completion(ChatCompletion.construct(None, **body))


class _EchoingChat(_LenientChat):
    """Sends `reasoning_content` back with every reply, even where it was empty."""

    async def _map_messages(self, *arguments: Any, **options: Any) -> list[Any]:
        messages = await super()._map_messages(*arguments, **options)
        empty = {"reasoning_content": ""}
        return [{**empty, **each} if each["role"] == "assistant" else each for each in messages]


def _choice(choice: Json) -> Json:
    if not isinstance(message := choice.get("message"), dict):
        message = {} if choice.get("finish_reason") not in (None, "stop") else None
    if message is not None:
        calls = [_call(call) for call in _listed(message.get("tool_calls"))]
        message = message | {"role": "assistant", "tool_calls": calls}
    return choice | {"index": 0, "message": message}


def _call(call: Json) -> Json:
    function = call["function"] if isinstance(call.get("function"), dict) else {}
    arguments = function.get("arguments") or "{}"
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    function = {"name": str(function.get("name") or ""), "arguments": text}
    return call | {"id": str(call.get("id") or ""), "type": "function", "function": function}


def _usage(usage: Json) -> Json:
    counts = {name: usage.get(name, 0) for name in ("prompt_tokens", "completion_tokens")}
    known = sum(counts.values())
    if usage.get("total_tokens", 0) > known:  # Without details, the rest counts as reasoning.
        usage = usage | {"completion_tokens_details": None}
    return {"total_tokens": known} | counts | usage


def _given(values: Json) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def _listed(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
