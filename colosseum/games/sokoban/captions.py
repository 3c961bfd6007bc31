"""Finds each board's title and author in the text that a level file has around its boards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

_CREDIT = re.compile(r"(title|author)\s*:(.*)", re.IGNORECASE)
_SOLUTION_HEADING = re.compile(r"(best )?(solution|snapshot|saved? ?game)s?\b", re.IGNORECASE)
_OTHER_FIELD = re.compile(
    r"(comments?|date[ \w]*|collection|set|copyright|description|difficulty|e-?mail|homepage"
    r"|moves|notes?|pushes|url|website)\s*:",
    re.IGNORECASE,
)
_MOVES = re.compile(r"(?=.*[lurd])[lurd0-9() ]+", re.IGNORECASE)
_LONGEST_WORD_OF_MOVES = 5  # "Dull" and "Lulu" are titles.
_NUMBERED = re.compile(r"(level|puzzle|no)?[ #.:]*\d", re.IGNORECASE)


@dataclass
class _Notes:
    """What a stretch of text says: `Title:` and `Author:` fields, and bare lines."""

    fields: dict[str, str] = field(default_factory=dict)
    bare: list[str] = field(default_factory=list)

    def caption(self) -> str:
        """The line that numbers the level, else the first; then a name in quotes, if any."""
        numbered = [line for line in self.bare if _NUMBERED.match(line)]
        label = numbered[-1:] or self.bare[:1]
        names = [line for line in self.bare if line[0] == line[-1] == "'" and line not in label]
        return " ".join(label + names[:1])


def attributions(gaps: Sequence[Sequence[str]]) -> Iterator[tuple[str, str]]:
    """Each board's title and author, from the lines before, between and after the boards."""
    header, footer = _read(gaps[0]), _read(gaps[-1])
    fields_lead = bool(header.fields) and not footer.fields
    before = _heading(gaps[0])
    for number, gap in enumerate(gaps[1:], 2):
        after, upcoming = (footer, footer) if number == len(gaps) else _divide(gap, fields_lead)
        fields = before.fields | after.fields
        title = fields.get("title") or before.caption() or after.caption()
        yield title, fields.get("author") or header.fields.get("author", "")
        before = upcoming


def _heading(header: Sequence[str]) -> _Notes:
    """The end of the file's header, which is all of it that is about the first board."""
    paragraphs = _paragraphs(header)
    return _read(paragraphs[-1]) if paragraphs else _Notes()


def _divide(gap: Sequence[str], fields_lead: bool) -> tuple[_Notes, _Notes]:
    """Share the text between two boards out to the one above and the one below.

    A paragraph that touches just one board belongs to it. Otherwise bare lines head the board
    below, and fields go the way that the file's first and last boards have them.
    """
    above, below = _Notes(), _Notes()
    paragraphs = _paragraphs(gap)
    for index, paragraph in enumerate(paragraphs):
        notes = _read(paragraph)
        touches_above = index == 0 and bool(gap[0])
        touches_below = index == len(paragraphs) - 1 and bool(gap[-1])
        if touches_above != touches_below:
            field_owner = bare_owner = above if touches_above else below
        else:
            field_owner, bare_owner = below if fields_lead else above, below
        field_owner.fields |= notes.fields
        bare_owner.bare = notes.bare or bare_owner.bare
    return above, below


def _paragraphs(lines: Sequence[str]) -> list[list[str]]:
    return [list(paragraph) for has_text, paragraph in groupby(lines, bool) if has_text]


def _read(lines: Sequence[str]) -> _Notes:
    notes, in_solution = _Notes(), False
    for line in lines:
        text = line.lstrip(";#/ \t").rstrip("# \t")
        is_moves = _MOVES.fullmatch(text) and (in_solution or len(text) > _LONGEST_WORD_OF_MOVES)
        in_solution = bool(is_moves or _SOLUTION_HEADING.match(text))
        if credit := _CREDIT.match(text):
            notes.fields.setdefault(credit[1].lower(), credit[2].strip())
        elif any(map(str.isalnum, text)) and not (in_solution or _OTHER_FIELD.match(text)):
            notes.bare.append(text)
    return notes
