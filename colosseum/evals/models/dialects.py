"""Each provider's wire format, as pydantic-ai speaks it. Only the chosen one's SDK is loaded."""

from collections.abc import Collection
from typing import Any, cast

from httpx2 import AsyncClient
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from colosseum.errors import Refusal
from colosseum.evals import providers
from colosseum.evals.models.quirks import Quirk
from colosseum.services.evaluations.plan import Plan


def address_of(plan: Plan) -> str:
    """Return the address that the plan's requests go to."""
    return plan.base_url or providers.PROVIDERS[plan.provider or providers.DEFAULT].address


def model_of(plan: Plan, secret: str, http: AsyncClient, quirks: Collection[Quirk]) -> Model:
    """Return the plan's model. The SDK is given an address and a key, so it looks for neither."""
    name, address, secret = plan.model or "", address_of(plan), secret or "none"
    match _dialect(plan):
        case "anthropic":
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            address = address.removesuffix("/v1")  # The SDK adds it.
            anthropic = AnthropicProvider(api_key=secret, base_url=address, http_client=http)
            return AnthropicModel(name, provider=anthropic)
        case "gemini":
            from google.genai import Client, types
            from pydantic_ai.models.google import GoogleModel
            from pydantic_ai.providers.google import GoogleProvider

            options = types.HttpOptions(
                base_url=address.removesuffix("/v1beta"),
                httpx_async_client=http,
                extra_body=plan.extra_body,
            )
            client = Client(vertexai=False, api_key=secret, http_options=options)
            return GoogleModel(name, provider=GoogleProvider(client=client))
        case dialect:
            from colosseum.evals.models import openai_family

            return openai_family.model_of(dialect, name, address, secret, http, quirks)


def settings_of(plan: Plan, model: Model, quirks: Collection[Quirk]) -> ModelSettings:
    """Return the plan's options under the library's names, or refuse one that it would drop."""
    dialect, effort = _dialect(plan), plan.reasoning_effort
    thinks = model.profile.get("supports_thinking") or model.profile.get("thinking_always_enabled")
    settings: dict[str, Any] = {
        "temperature": plan.temperature,
        "max_tokens": plan.max_tokens,
        "max_retries": 0,  # The SDKs would retry a spent quota, and not a broken 200.
    }
    if dialect != "gemini":
        settings["extra_body"] = {k: v for k, v in plan.extra_body.items() if k != "stream"}
    if dialect == "anthropic":
        settings["cache"] = True  # The others cache unasked.
    if dialect in ("openai-responses", "gemini") and thinks and Quirk.NO_SUMMARY not in quirks:
        settings["thinking_summary"] = True
    if effort and dialect in ("anthropic", "gemini"):
        if not thinks or (effort == "none" and model.profile.get("thinking_always_enabled")):
            cause = f"{plan.model} is not known to take --reasoning-effort {effort}."
            raise Refusal("provider_refused", f"{cause} Leave it out, or use --extra-body.")
        settings["thinking"] = effort != "none" and effort
    elif effort and dialect == "openrouter":
        settings["openrouter_reasoning"] = {"effort": effort}
    else:
        settings["openai_reasoning_effort"] = effort
    return cast(ModelSettings, {k: v for k, v in settings.items() if v is not None})


def _dialect(plan: Plan) -> str:
    """Return the provider's name. A bare --base-url always means Chat Completions."""
    host = providers.host_of(address_of(plan))
    return plan.provider or (host if host in ("openrouter", "deepseek") else providers.DEFAULT)
