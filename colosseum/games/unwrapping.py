"""A model's reply as plain lines: without its thinking, markup or full-width characters."""

import json
import re
from collections.abc import Iterator

ANSWER = "answer"  # The label given to whatever a wrapper marks as the answer.

_PLAIN = (
    {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
    | {ord(mark): plain for mark, plain in zip("、。−【】「」“”‘’", ',.-[]""""\'\'', strict=True)}
    | dict.fromkeys(map(ord, "\t\u00a0\u2009\u202f\u3000"), " ")
    | dict.fromkeys(map(ord, "\u200b\ufe0f\ufeff"), "")
)
_THOUGHT = r"(?:\w{1,10}:)?(?:think|thinking|thought|reasoning|scratchpad)"
_THINKING = re.compile(
    rf"[<\[◁](/?){_THOUGHT}[>\]▷]|<\|channel\|>(?:analysis|(final))", re.IGNORECASE
)
_TAG = re.compile(r"<(/?)([a-z_]{1,30})>", re.IGNORECASE)
_MARKUP = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"<\|begin_of_box\|>|\\boxed", f"\n{ANSWER}: "),
        (r"<\|[^<>\n]{1,40}\|>|<br ?/?>|</s>|```(?:[a-z]{1,12}(?=\n))?", "\n"),
        (r"\^\{?\\circ|\\degree", "°"),
        (r"\\(?:rightarrow|to)\b", "→"),
        (r"\\times", "×"),
        (r"\\(?:text[a-z]{0,2}|math[a-z]{2}|q?quad|[ ,;!()\[\]])", " "),
        (r"(?m)^ *+\* ", "- "),
        (r"(?<=\d)\*(?=\d)", "×"),
        (r"[*`$]|(?<![a-z_])_++|(?<!_)_++(?![a-z])|[✅✔🎯👉]", ""),
        (r"[{}]", " "),
        (r" {2,}", " "),
    )
]


def unwrap(reply: str, labels: re.Pattern[str]) -> str:
    """Return what the reply says aloud. A tag or JSON key among `labels` becomes `label:`."""
    text = _aloud("\n".join(reply.translate(_PLAIN).splitlines()))
    text = _without_tags(_without_json(text, labels), labels)
    for pattern, plain in _MARKUP:
        text = pattern.sub(plain, text)
    return "\n".join(line.strip() for line in text.split("\n")).strip()


def _aloud(text: str) -> str:
    """Drop the thinking. It may never be closed, or have been opened by the chat template."""
    said: list[str] = []
    start: int | None = 0
    for tag in _THINKING.finditer(text):
        if tag[1] or tag[2]:
            said, start = said if start is None else [], tag.end()
        elif start is not None:
            said.append(text[start : tag.start()])
            start = None
    return "\n".join(said if start is None else [*said, text[start:]])


def _without_tags(text: str, labels: re.Pattern[str]) -> str:
    """Drop the tags that come in pairs. A lone `<up>` is no tag."""
    paired = {name for closes, name in _TAG.findall(text) if closes}

    def plain(tag: re.Match[str]) -> str:
        closes, name = tag.groups()
        if not closes and labels.fullmatch(name):
            return f"\n{name}: "
        return "\n" if name in paired else tag[0]

    return _TAG.sub(plain, text)


def _without_json(text: str, labels: re.Pattern[str]) -> str:
    if not (opening := re.search(r'\{\s*+"', text)):
        return text
    try:
        fields, end = json.JSONDecoder().raw_decode(text, opening.start())
        lines = list(_labelled(fields, labels))
    except (ValueError, RecursionError):
        return text
    return "\n".join([text[: opening.start()], *lines, text[end:]])


def _labelled(fields: dict[str, object], labels: re.Pattern[str]) -> Iterator[str]:
    """Yield a line for each field that may hold a command, and one for the numbers."""
    numbers = []
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _labelled(value, labels)
        elif labels.fullmatch(key):
            yield f"{key}: {value}"
        elif key.lower() in ("action", "command", "final_answer"):
            yield f"{ANSWER}: {value}"
        elif re.fullmatch(r"-?[\d.]+", str(value)):
            numbers.append(f"{key} {value}")
    if numbers:
        yield f"{ANSWER}: {', '.join(numbers)}"
