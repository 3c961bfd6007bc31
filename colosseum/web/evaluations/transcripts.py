"""A transcript as plain text. It may come from an imported file, so any shape is shown somehow."""

import json
from typing import NamedTuple

from colosseum.services.evaluations.results import Results
from colosseum.text import one_line, printable

_PICTURES = ("image", "image_url", "input_image")


class MessageView(NamedTuple):
    role: str
    reasoning: str
    content: str
    calls: list[str]


def of(report: Results, position: int) -> list[MessageView]:
    return [
        MessageView(
            one_line(_text(message.get("role")))[:40] or "unknown",
            _text(message.get("reasoning")),
            _text(message.get("content")),
            [_call(call) for call in _as_list(message.get("tool_calls"))],
        )
        for message in report.transcript(position)
    ]


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: object) -> str:
    """Return text, or a list of parts, as it would be read."""
    return "\n".join(map(_part, _as_list(value))).strip("\n")


def _part(part: object) -> str:
    match part:
        case str(text) | {"text": str(text)}:
            return printable(text)
        case {"type": kind} if kind in _PICTURES:
            return "[a picture]"
    return _json(part)


def _call(call: object) -> str:
    match call:
        case {"function": {"name": str(name), "arguments": given}} | {
            "name": str(name),
            "arguments": given,
        }:
            return printable(f"{name}({given if isinstance(given, str) else _json(given)})")
    return _json(call)


def _json(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))
