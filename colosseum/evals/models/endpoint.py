"""Asking a model for its next reply, with retries and a deadline."""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import httpx2
from pydantic_ai import direct
from pydantic_ai.exceptions import AgentRunError, UserError
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from colosseum.errors import Refusal
from colosseum.evals import providers
from colosseum.evals.models import dialects, faults, history, quirks
from colosseum.evals.models.faults import BotchedCall, Failure, ProviderFault, SetupFault
from colosseum.evals.models.quirks import Quirk
from colosseum.evals.runner import Unplayed
from colosseum.games.protocol import Json
from colosseum.services.evaluations.plan import Plan
from colosseum.store.evaluations import Usage
from colosseum.text import one_line

MAX_CALLS_A_TURN = 400
LONGEST_WAIT = 120  # Seconds of Retry-After.


class Ask(NamedTuple):
    """One run's request for a reply."""

    http: httpx2.AsyncClient
    entries: list[Json]
    tools: list[ToolDefinition]
    discard: Callable[[Json, Usage], None]  # Takes each reply that is paid for and not played.

    @property
    def turn(self) -> int:
        return sum(each["role"] == "assistant" for each in self.entries)


class Endpoint:
    """One model at one address. Every run of an evaluation shares it, and what it has learnt."""

    def __init__(self, plan: Plan, key: providers.Key, retries: int, timeout: float) -> None:
        self.plan, self._key, self._retries, self._timeout = plan, key, retries, timeout
        self._address, self._tls = dialects.address_of(plan), httpx2.create_ssl_context()
        self._quirks = {Quirk.STREAM} if plan.extra_body.get("stream") else set()
        self._has_answered = False
        self._stopped: Refusal | None = None
        # Load the SDK, and refuse what it cannot send, before anything is stored.
        try:
            dialects.settings_of(plan, dialects.model_of(plan, key.secret, self.connect(), ()), ())
        except UserError as error:
            raise Refusal("provider_refused", f"Check --model. {self._described(error)}") from None

    def connect(self) -> httpx2.AsyncClient:
        """Return a client for one run. It follows no redirect, so that the key stays put."""
        return httpx2.AsyncClient(
            verify=self._tls,
            timeout=httpx2.Timeout(self._timeout + 1, connect=10),
            follow_redirects=False,
            event_hooks={"request": [self._check_request], "response": [_refuse_redirect]},
        )

    async def reply(self, ask: Ask) -> tuple[Json, Usage]:
        """Return the journal's next entry and what it took.

        Raises ContextFull, Unplayed, or a Refusal that also stops every other run.
        """
        attempt = 0
        while not self._stopped:
            try:
                return await self._attempt(ask)
            except SetupFault as fault:
                message = f"Cannot use {self._address}. {self._described(fault)}"
                self._stopped = Refusal("provider_refused", message)
            except ProviderFault as fault:
                if attempt == self._retries:
                    raise Unplayed(self._described(fault)) from None
                usual = min(0.5 * 2**attempt, 8) * random.uniform(0.75, 1)
                await asyncio.sleep(min(fault.wait or usual, LONGEST_WAIT))
                attempt += 1
        raise self._stopped

    async def _attempt(self, ask: Ask) -> tuple[Json, Usage]:
        entries, began = ask.entries, time.perf_counter()
        try:
            reply = await self._request(ask)
        except BotchedCall:
            reply = ModelResponse([], provider_details={"finish_reason": "malformed_function_call"})
        self._has_answered = True
        most_calls = MAX_CALLS_A_TURN if ask.tools else 0
        entry = history.reply_entry(reply, ask.turn, most_calls, self._key.redact)
        usage = _usage(reply, time.perf_counter() - began)
        try:
            if not providers.host_of(self._address):  # Those refuse what does not fit.
                size = sum(len(each["content"]) for each in entries)
                faults.check_all_was_read(usage.input_tokens, history.earlier_counts(entries), size)
            ending = faults.ending_of(reply, self.plan, is_first_turn=not ask.turn)
        except (ProviderFault, SetupFault):
            if usage.input_tokens or usage.output_tokens:
                ask.discard(entry, usage)
            raise
        return entry | {"_ending": ending}, usage

    async def _request(self, ask: Ask) -> ModelResponse:
        """Send the request, and again in another shape if the server asks for one."""
        while True:
            known = frozenset(self._quirks)
            try:
                async with asyncio.timeout(self._timeout):
                    return await self._send(ask, known)
            except TimeoutError:
                raise ProviderFault(f"No reply within --timeout {self._timeout:g} s.") from None
            # The library trips over some malformed replies with Python's own errors.
            except (AgentRunError, AttributeError, LookupError, TypeError, ValueError) as error:
                failure = Failure.of(error)
            fault = faults.blame(failure, not ask.turn, self._has_answered, self._key.advice)
            may_reshape = failure.is_refusal and isinstance(fault, ProviderFault | SetupFault)
            if not (may_reshape and (asked := quirks.asked_for(failure.words) - known)):
                raise fault
            self._quirks |= asked

    async def _send(self, ask: Ask, known: frozenset[Quirk]) -> ModelResponse:
        model = dialects.model_of(self.plan, self._key.secret, ask.http, known)
        settings = dialects.settings_of(self.plan, model, known)
        messages = history.messages_of(ask.entries, known)
        offered = ModelRequestParameters(function_tools=ask.tools)
        if Quirk.STREAM not in known:
            return await direct.model_request(
                model, messages, model_settings=settings, model_request_parameters=offered
            )
        async with direct.model_request_stream(
            model, messages, model_settings=settings, model_request_parameters=offered
        ) as stream:
            async for _ in stream:
                pass
            return stream.get()

    async def _check_request(self, request: httpx2.Request) -> None:
        """Stop if the library left out an option that the report would say was used."""
        if self.plan.temperature is not None and b'"temperature"' not in request.content:
            raise SetupFault(f"{self.plan.model} takes no --temperature. Leave it out.")

    def _described(self, fault: Exception) -> str:
        """Return the fault as one short line, without the key."""
        return one_line(self._key.redact(str(fault)))[:700]


async def _refuse_redirect(response: httpx2.Response) -> None:
    if response.has_redirect_location:
        advice = "A key is not sent on. If you trust that address, give it as --base-url."
        raise SetupFault(f"It redirects to {response.headers['location']}. {advice}")


def _usage(reply: ModelResponse, seconds: float) -> Usage:
    """Return what a reply took. It has a cost if genai-prices' own tables list the model."""
    used, cost = reply.usage, None
    with suppress(LookupError, ValueError):
        cost = float(reply.cost().total_price if used.cost is None else used.cost)
    return Usage(
        turns=1,
        input_tokens=used.input_tokens,
        cached_tokens=used.cache_read_tokens,
        output_tokens=used.output_tokens,
        reasoning_tokens=used.output_reasoning_tokens,
        seconds=seconds,
        cost=cost,
    )
