"""A route as a model writes it in a text reply: words, letters or arrows, perhaps with repeats."""

import re

from colosseum.games.reading import without_remarks
from colosseum.games.sokoban.board import DIRECTIONS
from colosseum.games.sokoban.moves import MAX_BATCH

_LONGEST = 30 * MAX_BATCH  # Characters.
_ARROWS = dict(zip("↑↓←→⬆⬇⬅➡", "udlr" * 2, strict=True))
_NAMES = {word: letter for letter, word in DIRECTIONS.items()}
_NAMES |= dict(zip("上下左右", "udlr", strict=True)) | _ARROWS
_TIMES = {"once": "x1", "twice": "x2", "thrice": "x3"}
_TIMES |= {word: str(n) for n, word in enumerate(("one", "two", "three", "four", "five"), 1)}
_STEP = rf"(?:{'|'.join(_NAMES)}|[udlr]++)(?![a-z])"
_FILLER = r"(?:push|move|go|walk|step|the|box|block|times?|steps|cells?|finally)(?![a-z])|向"
_COUNT = rf"(?:[x×] ?)?\d++(?: ?[x×])?|{'|'.join(_TIMES)}"
_TOKEN = re.compile(
    rf"{_FILLER}|({_STEP})|([x×] ?\d++|\d++(?: ?[x×](?! ?\d))?)|([a-z]++|[^\s\[\]<>\"'])"
)
_SEPARATOR = re.compile(r"[,;|.!]|[-=]{1,3}>|\bthen\b|\band\b|[-–—](?!\d)")
_NUMBERING = re.compile(r"(?<![\w×])(?<![x×] )(?:step |move )?\d{1,4}[.):](?= ?[^\d\s])")
_JOINING_ARROW = re.compile(r"(?<=[a-z\d)]) *+→ *+(?=[a-z\d])")
_REPEAT_ASIDE = re.compile(r"\(([x×] ?\d++|\d++ ?[x×]|\d++ times|twice|thrice)\)")
_STEPS_ASIDE = re.compile(r"\((\d{1,4}) (?:steps?|moves?|cells?)\)")
_CLOSING_ASIDE = re.compile(r"\(([^()]*+)\)[ .!]*+$")
_PART_OF_ROUTE = re.compile(rf"(?:{_STEP}|{_COUNT}|steps?|moves?|times|cells?|and|\W)++")
_MORE_STEPS = re.compile(rf"^{_STEP},|\b(?:twice|thrice|times)\b")
STARTS_ROUTE = re.compile(rf"(?:(?:then|and|{_FILLER}) )*+{_STEP}", re.IGNORECASE)


def bare(line: str) -> str:
    """Return the line in lower case, without its remarks."""
    return without_remarks(line.lower(), _may_be_steps)


def read_route(written: str) -> str | None:
    """Return the letters `udlr` for text that is a route and nothing else, or None."""
    written = _REPEAT_ASIDE.sub(r" \1 ", written).strip()
    if ".." in written or len(written) > _LONGEST:
        return None
    if not (aside := _CLOSING_ASIDE.search(written)):
        return _steps(written)
    before, note = written[: aside.start()], aside[1]
    if not before.strip():
        return _steps(note)
    route = _steps(before)
    if route and (_steps(note) == route or re.fullmatch(rf"{len(route)}(?: \w+)?", note)):
        # It restates the route or its length, unless other steps have counts of their own.
        return _steps(written) if _STEPS_ASIDE.search(before) else route
    is_a_repeat = route and (len(route) == 1 or _STEPS_ASIDE.search(before))
    return _steps(written) if is_a_repeat else None


def _may_be_steps(words: str) -> bool:
    is_cell = re.fullmatch(r"\d++, ?\d++", words)
    return not is_cell and bool(_PART_OF_ROUTE.fullmatch(words) or _MORE_STEPS.search(words))


def _steps(written: str) -> str | None:
    written = _NUMBERING.sub(",", _STEPS_ASIDE.sub(r" x\1 ", written))
    written = re.sub(rf"\b(?:{'|'.join(_TIMES)})\b", lambda word: _TIMES[word[0]], written)
    if re.search(rf"(?<![a-z])(?=[a-z]){_STEP}", written):
        written = _JOINING_ARROW.sub(",", written)
        if any(arrow in written for arrow in _ARROWS):  # A step, or a picture of the word?
            return None
    counts = re.findall(r"(?<![\dx×])(\d++) (?=[a-z])", written)
    if len(counts) > 2 and counts == [str(n + 1) for n in range(len(counts))]:
        return None  # "1 right 2 right 3 up" may number its steps or count them.
    route = ""
    for item in _SEPARATOR.split(written):
        steps = _item(item)
        if steps is None or len(route := route + steps) > MAX_BATCH:
            return None
    return route or None


def _item(item: str) -> str | None:
    """Read what stands between two commas. A count must belong to just one step."""
    tokens = [token for token in _TOKEN.findall(item) if any(token)]
    if len(tokens) > 2 * MAX_BATCH or any(other for *_, other in tokens):
        return None
    steps = [_NAMES.get(step, step) for step, *_ in tokens]
    shape = "".join(
        "s" if step else "x" if count[0] in "x×" else "n" if count.isdigit() else "p"
        for step, count, _ in tokens
    )
    if re.fullmatch(r"(?:s[xnp]?)*", shape) and not re.search(r"[np].*s$", shape):
        owner = -1
    elif re.fullmatch(r"[np]s(?:[np]?s)*|(?:p?s)+", shape):
        owner = 1
    else:
        return None
    for index, (_, count, _) in enumerate(tokens):
        if digits := count.strip("x× "):
            if len(digits) > 3 or not int(digits) or len(steps[index + owner]) != 1:
                return None
            steps[index + owner] *= int(digits)
    return "".join(steps)
