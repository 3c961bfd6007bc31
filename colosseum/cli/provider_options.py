"""The options of `colosseum eval` that say which model to ask, where and how."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any, BinaryIO
from urllib.parse import urlsplit

import click

from colosseum.cli.options import Number, choice, together
from colosseum.evals.providers import DEFAULT, PROVIDERS

DEFAULT_TIMEOUT = 600
_LONGEST_PROMPT = 256 * 1024
_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
_KEY_ADVICE = "It is stored, so a key goes in a variable like OPENAI_API_KEY and not here"
_RESERVED_FIELDS = {"model", "messages", "tools", "input", "instructions", "system", "contents"}
_RESERVED_FIELDS |= {"systemInstruction", "system_instruction"}
_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(/[^\s?#]*)?")
_SECRET_NAME = re.compile(
    r"api.?key|^key$|authorization|secret|password|credential|(^|access.?|auth.?|api.?)token$",
    re.IGNORECASE,
)
_SECRET_VALUE = re.compile(r"\b(sk-|AIza|Bearer )[\w-]{12,}")


def _provider(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    """Return the provider as it is stored, where the default is None."""
    return None if name == DEFAULT else name


def checked_address(url: str, source: str = "--base-url") -> str:
    """Return the address as it is stored, or refuse it."""
    url = url.strip()
    try:
        parts = urlsplit(url)
        is_sound = bool(parts.hostname and parts.hostname.encode("idna")) and parts.port != 0
    except ValueError:
        is_sound = False
    if not (is_sound and url.isprintable() and _ADDRESS.fullmatch(url)):
        advice = f"give an address such as http://localhost:11434/v1. {_KEY_ADVICE}"
        raise click.BadParameter(advice, param_hint=source)
    return re.sub(r"/(chat/completions|responses)$", "", url.rstrip("/"))


def _address(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    return checked_address(url) if url else None


def _variable(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name is not None and name not in os.environ:  # It may be the key, so it is not repeated.
        raise click.BadParameter("give the name of a variable that is set, such as MY_KEY")
    return name


def _extra_body(_: click.Context, __: click.Parameter, text: str | None) -> Any:
    if text is None:
        return None
    try:
        body = json.loads(text)
        json.dumps(body, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise click.BadParameter("""give a JSON object, such as '{"top_p": 0.9}'""")
    if reserved := sorted(body.keys() & _RESERVED_FIELDS):
        advice = "Your own instructions go in --system-prompt"
        raise click.BadParameter(f"`{reserved[0]}` is the evaluation's to send. {advice}")
    if _SECRET_VALUE.search(text) or any(map(_SECRET_NAME.search, _names_of_texts(body))):
        raise click.BadParameter(f"it seems to hold a key. {_KEY_ADVICE}")
    return body


def _names_of_texts(value: object) -> Iterator[str]:
    """Yield the name of every string in a JSON value, however deep."""
    if isinstance(value, dict):
        yield from (name for name, each in value.items() if isinstance(each, str))
        value = list(value.values())
    for each in value if isinstance(value, list) else []:
        yield from _names_of_texts(each)


def _system_prompt(_: click.Context, __: click.Parameter, file: BinaryIO | None) -> str | None:
    if file is None:
        return None
    if len(data := file.read(_LONGEST_PROMPT + 1)) > _LONGEST_PROMPT:
        raise click.BadParameter(f"the file is over {_LONGEST_PROMPT // 1024} KB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise click.BadParameter("the file is not UTF-8 or UTF-16 text") from None
    if not text.strip():
        raise click.BadParameter("the file is empty")
    return "\n".join(text.strip().splitlines())


def refuse_stored_keys(stored: str, key: str) -> None:
    """Refuse settings that hold the key in use, or any other in the environment."""
    others = (value for name, value in os.environ.items() if name.endswith("_API_KEY"))
    # A short one is a placeholder, such as "lm-studio".
    if any(len(each.strip()) >= 16 and each.strip() in stored for each in (key, *others)):
        raise click.UsageError(f"One of the options holds a key. {_KEY_ADVICE}.")


provider_options = together(
    click.option("--model", help="The model's name at the provider."),
    click.option(
        "--provider",
        type=choice(*PROVIDERS),
        callback=_provider,
        help="Default: openai, which suits any server with Chat Completions.",
    ),
    click.option("--base-url", callback=_address, help="Default: the provider's usual address."),
    click.option(
        "--api-key-env", metavar="NAME", callback=_variable, help="The variable with its key."
    ),
    click.option(
        "--system-prompt",
        type=click.File("rb"),
        callback=_system_prompt,
        help="Your own instructions, sent beside the rules.",
    ),
    click.option("--reasoning-effort", type=choice(*_EFFORTS)),
    click.option("--temperature", type=Number(0, 2)),
    click.option("--max-tokens", type=click.IntRange(1), help="For each reply."),
    click.option("--extra-body", callback=_extra_body, help="JSON to add to every request."),
    click.option("--retries", type=click.IntRange(0, 20), default=4, show_default=True),
    click.option(
        "--timeout",
        type=Number(0.1),
        default=DEFAULT_TIMEOUT,
        help="Seconds for a reply, or an agent's map.",
    ),
)
