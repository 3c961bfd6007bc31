"""A run's journal as the messages of a request, and a reply as an entry of the journal."""

import base64
import json
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pydantic import TypeAdapter
from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_core import from_json

from colosseum.evals.models.quirks import Quirk
from colosseum.games.protocol import Json
from colosseum.text import printable

_RESPONSE = TypeAdapter(ModelResponse)


def user_entry(text: str, image: bytes | None = None) -> Json:
    """Return the entry for something that the model is shown."""
    picture = {"_image": base64.b64encode(image).decode()} if image else {}
    return {"role": "user", "content": text} | picture


def reply_entry(
    reply: ModelResponse, turn: int, most_calls: int, redact: Callable[[str], str]
) -> Json:
    """Return the entry for a reply: as it came, and in `_reply` as it is safe to send back.

    Servers refuse a history with a blank reply or a malformed call, and that would pass for their
    own failure.
    """
    reply = _RESPONSE.validate_python(_scrubbed(_RESPONSE.dump_python(reply), redact))
    entry: Json = {"role": "assistant", "content": printable(reply.text or "")}
    if reply.thinking:
        entry["reasoning"] = printable(reply.thinking)
    parts: list[Any] = []
    calls: dict[str, Json] = {}
    for part in reply.parts:
        if not isinstance(part, ToolCallPart):
            parts.append(part)
        elif len(calls) < most_calls:
            is_usable = part.tool_call_id and part.tool_call_id not in calls
            call_id = part.tool_call_id if is_usable else f"{turn:04}{len(calls):05}"
            name = re.sub(r"[^\w-]", "_", part.tool_name, flags=re.ASCII)[:64] or "unnamed"
            text = part.args if isinstance(part.args, str) else json.dumps(part.args or {})
            function = {"name": name, "arguments": text}
            calls[call_id] = {"id": call_id, "type": "function", "function": function}
            safe = json.dumps(arguments_of(calls[call_id]) or {})
            mended: Json = {"tool_name": name, "tool_call_id": call_id, "args": safe}
            parts.append(replace(part, **mended))
    if calls:
        entry["tool_calls"] = list(calls.values())
    elif not entry["content"].strip():
        parts = [TextPart("(no reply)")]
    return entry | {"_reply": _RESPONSE.dump_python(replace(reply, parts=parts), mode="json")}


def arguments_of(call: Json) -> Json | None:
    """Return a call's arguments, or None if they are not a JSON object."""
    try:
        arguments = from_json(call["function"]["arguments"] or "{}", allow_inf_nan=False)
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None


def messages_of(entries: list[Json], quirks: Collection[Quirk]) -> list[ModelMessage]:
    """Return the conversation so far, in the shape that the server takes."""
    if Quirk.NO_SYSTEM_ROLE in quirks:
        rules, first, *rest = entries
        entries = [first | {"content": f"{rules['content']}\n\n{first['content']}"}, *rest]
    messages: list[ModelMessage] = []
    for before, entry in zip([{"role": ""}, *entries], entries, strict=False):
        roles = before["role"], entry["role"]
        if roles == ("tool", "user") and Quirk.NO_USER_AFTER_TOOL in quirks:
            messages.append(ModelResponse([TextPart("Show me the board.")]))
        if entry["role"] == "assistant":
            messages.append(_RESPONSE.validate_python(entry["_reply"]))
        elif messages and isinstance(last := messages[-1], ModelRequest):
            last.parts = [*last.parts, _part(entry)]
        else:
            messages.append(ModelRequest([_part(entry)]))
    return messages


def earlier_counts(entries: list[Json]) -> list[int]:
    """Return the token counts of the earlier prompts that the next one contains whole.

    Chat templates drop old reasoning at each user message, so only a prompt that ended with one
    is sure to be contained after another.
    """
    counts: list[int] = []
    lasting = 0
    for before, entry in pairwise(entries):
        if entry["role"] == "user":
            del counts[lasting:]
        elif entry["role"] == "assistant" and (count := entry["_reply"]["usage"]["input_tokens"]):
            counts.append(count)
            lasting = len(counts) if before["role"] == "user" else lasting
    return counts


def _part(entry: Json) -> SystemPromptPart | ToolReturnPart | UserPromptPart:
    if entry["role"] == "system":
        return SystemPromptPart(entry["content"])
    if entry["role"] == "tool":
        return ToolReturnPart(entry["_tool"], entry["content"], entry["tool_call_id"])
    if "_image" not in entry:
        return UserPromptPart(entry["content"])
    image = BinaryContent(base64.b64decode(entry["_image"]), media_type="image/png")
    return UserPromptPart([entry["content"], image])


def _scrubbed(value: Any, redact: Callable[[str], str]) -> Any:
    """Return the value with no key in it, and no half of a character that JSON could not hold."""
    if isinstance(value, str):
        return redact(value.encode(errors="replace").decode())
    if isinstance(value, dict):
        return {_scrubbed(k, redact): _scrubbed(each, redact) for k, each in value.items()}
    return [_scrubbed(each, redact) for each in value] if isinstance(value, list) else value
