"""Run-length coding, in which `3#` is `###` and `2(#.)` is `#.#.`."""

import re

_TOKEN = re.compile(r"([0-9]*)(.?)")
_CODED = re.compile(r"[0-9()]")


def expand(text: str, limit: int) -> str:
    """Return the plain text. Raises ValueError if it is broken, OverflowError if past `limit`."""
    if len(text) <= limit and not _CODED.search(text):
        return text
    expanded: list[str] = []
    groups: list[tuple[int, int]] = []  # Where each open group starts, and its count.
    for digits, symbol in _TOKEN.findall(text):
        if digits and symbol in ("", ")"):
            raise ValueError("a run-length count has nothing to repeat")
        start, count = len(expanded), int(digits.lstrip("0")[:9] or 0) if digits else 1
        if symbol == "(":
            groups.append((start, count))
            continue
        if symbol != ")":
            expanded += symbol
        elif groups:
            start, count = groups.pop()
        else:
            raise ValueError("a run-length group is closed but never opened")
        if start + (len(expanded) - start) * count > limit:
            raise OverflowError
        if count != 1:
            expanded[start:] *= count
    if groups:
        raise ValueError("a run-length group is never closed")
    return "".join(expanded)
