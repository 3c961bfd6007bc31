"""Finding the command in a model's reply, as a person would. Each game reads its own commands.

A command opens a line or a sentence; one that prose only mentions is passed over. Of several, the
last counts where it plainly replaces the others. Any doubt gives None, never a guess.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from colosseum.games.unwrapping import ANSWER, unwrap

# From a command's lower-case name and the text after it: its actions; [] where it turns out to be
# no command, as in "Resign: no"; None where it is one that cannot be read.
ReadCommand = Callable[[str, str], list[str] | None]

LIST_MARK = re.compile(r"(?:[-+•>] |(?:step |move )?\d{1,4}[.):](?!\d) ?)", re.IGNORECASE)
_LONGEST_LEAD = 200
_MOST_LABELS = 200  # A model that loops can write thousands, of which only the last matter.
_SENTENCE_END = re.compile(r"\n|(?<!e\.g)[.!?] ")
_LEAD_IN = re.compile(
    r"(?:[\W\d]|\b(?:final|answer|action|command|output|response|reply|solution|route|sequence|of"
    r"|optimal|complete|full|my|the|here|is|are|s|i|will|ll|must|so|thus|therefore|hence|now|ok"
    r"|okay|moves?|actually|wait|sorry|correct(?:ion|ed)?|revised|no(?=,| wait)"
    r"|最终答案|答案)\b)*+",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"n't\b|\b(?:no|not|never|cannot|if|unless|or|otherwise|could|would|might|may|maybe|avoid"
    r"|than|instead of|example|e\.g|format|tried|thought|considered|earlier|previous\w*|last"
    r"|next|later|after\w*|was|were|sent)\b",
    re.IGNORECASE,
)
_RULES_OUT = re.compile(  # What follows it, even on another line: "I should not:".
    r"(?:n't|\b(?:not|never|cannot|avoid))"
    r"(?: (?:do|send|say|use|play|write|output|(?:answer|reply)(?: with)?))? ?:\W*+(?:1[.)] )?$",
    re.IGNORECASE,
)
_CORRECTION = re.compile(
    r"\b(?:wait|actually|correct(?:ion|ed)|revised|sorry|oops|wrong|mistake)\b", re.IGNORECASE
)
_ALTERNATIVE = re.compile(
    r"^\W*+(?:if|or|otherwise|alternative\w*|option|then|next|after\w*|and then)\b[^.]*$",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\(([^()]*)\)")
_REMARK = re.compile(r"(?:[.!] | [-–#]+ | ?— ?| ?// ?| #)(?=(?:\d{1,4} )?[^\W\d_])")
_GOES_ON = re.compile(
    r"(?:or|then|maybe|perhaps|followed by|and then|after that|repeat\w*|again)\b", re.IGNORECASE
)


class _Label(NamedTuple):
    name: str
    start: int
    end: int
    opens: bool  # Its line or sentence, but for words such as "Final answer:".
    capitals: bool
    colon: bool
    hedged: bool

    @property
    def weight(self) -> tuple[bool, bool]:
        return self.opens, self.capitals


class _Command(NamedTuple):
    label: _Label
    actions: list[str] | None


def read_reply(reply: str, names: str, read: ReadCommand) -> list[str] | None:
    """Return the actions that the reply commands, or None. `names` is a pattern for the labels."""
    labels = re.compile(rf"\b(?:{names}|{ANSWER})\b", re.IGNORECASE)
    text = unwrap(reply, labels)
    found = list(_labels(text, labels))
    if not found:
        return read("", text) or None
    commands = list(_commands(text, found, read))
    if not commands:
        return None
    last = commands[-1]
    rival = next((each for each in reversed(commands) if each.actions != last.actions), None)
    if not last.label.opens and "\n" in text[last.label.end :]:
        return last.actions if len(commands) > 1 and rival is None else None
    return last.actions if rival is None or _replaces(text, last.label, rival.label) else None


def without_remarks(line: str, belongs: Callable[[str], object]) -> str:
    """Drop a line's asides in brackets and its closing remark, unless they may be the command's."""

    def matters(words: str) -> bool:
        return bool(_GOES_ON.match(words) or belongs(words))

    line = _ASIDE.sub(lambda aside: aside[0] if matters(aside[1].strip()) else " ", line)
    command, *remarks = _REMARK.split(line)
    return (line if any(map(matters, remarks)) else command).strip()


def _labels(text: str, labels: re.Pattern[str]) -> Iterator[_Label]:
    """Yield the labels that are more than a mention: with a colon, alone, or in capitals."""
    marked = rf"({labels.pattern})(?:[ \"']{{0,3}}([:=])|(?=[.!\]]?$)|(?-i:(?<=[A-Z])))"
    for found in deque(re.finditer(marked, text, re.IGNORECASE | re.MULTILINE), _MOST_LABELS):
        name, colon = found[1], bool(found[2])
        lead = _SENTENCE_END.split(text[max(0, found.start() - _LONGEST_LEAD) : found.start()])[-1]
        opens, capitals = bool(_LEAD_IN.fullmatch(lead)), name.isupper()
        hedged = not opens and bool(_HEDGE.search(lead))
        if opens or (colon and capitals and (not hedged or _CORRECTION.search(lead))):
            yield _Label(name.lower(), found.start(), found.end(), opens, capitals, colon, hedged)


def _commands(text: str, labels: list[_Label], read: ReadCommand) -> Iterator[_Command]:
    """Yield each command, even one that cannot be read: an earlier draft must not stand in."""
    starts = [0] + [label.end for label in labels[:-1]]
    ends = [label.start for label in labels[1:]] + [len(text)]
    seen_capitals = False
    for label, start, end in zip(labels, starts, ends, strict=True):
        if _RULES_OUT.search(text, max(start, label.start - _LONGEST_LEAD), label.start):
            yield _Command(label, None)
            continue
        body = text[label.end : end]
        actions = None if label.hedged else read("" if label.name == ANSWER else label.name, body)
        if actions is None:
            only_leads_in = end < len(text) and _LEAD_IN.fullmatch(body)
            stands_out = label.opens and label.name != ANSWER and label.capitals >= seen_capitals
            is_meant = label.colon and (stands_out or _CORRECTION.search(text, start, label.start))
            if only_leads_in or not is_meant:
                continue
        if actions != []:
            seen_capitals |= label.capitals
            yield _Command(label, actions)


def _replaces(text: str, last: _Label, earlier: _Label) -> bool:
    """Say whether the last command replaces a different one, and does not add to it or vie."""
    _, *between = text[earlier.end : last.start].split("\n")
    prose = [line for line in between if re.search(r"[^\W\d]", line)]
    if prose and _ALTERNATIVE.match(prose[-1]):
        return False
    if last.weight > earlier.weight or _CORRECTION.search(text, earlier.end, last.start):
        return True
    is_final = bool(prose) and "final" in prose[-1].lower()
    ends_reply = bool(prose) and last.weight == earlier.weight and "\n" not in text[last.end :]
    return (is_final and last.opens) or ends_reply
