"""One thing that an agent can ask for. REST routes, MCP tools and OpenAPI are made from these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from colosseum.errors import Refusal
from colosseum.games.protocol import Json
from colosseum.services.accounts import keys, limits
from colosseum.services.arena import Caller
from colosseum.wire.arguments import Arguments


@dataclass(frozen=True)
class Operation:
    path: str
    summary: str
    arguments: type[Arguments]
    reply: type[BaseModel]
    handle: Callable[[Caller, Any], Json]
    methods: tuple[str, ...] = ("GET", "POST")
    writes: bool = True
    needs_key: bool = False

    def call(self, caller: Caller, values: Mapping[str, Any]) -> Json:
        if key := str(values.get("api_key") or "").strip():
            caller.key = key
        try:
            return self.handle(caller, self._read(caller, values))
        except Refusal as refusal:
            if refusal.code == "invalid_api_key" and caller.key:
                limits.spend(caller, limits.WRONG_KEYS)
            raise
        finally:
            keys.confirm_rotation(caller)

    def _read(self, caller: Caller, values: Mapping[str, Any]) -> Arguments:
        try:
            return self.arguments.read(values)
        except Refusal:
            if self.needs_key:  # A wrong key is the first thing to fix.
                keys.identify(caller, or_evaluation=True)
            raise
