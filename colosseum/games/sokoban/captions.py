"""Finds each board's title and author in the text that a level file has around its boards."""

import re
from collections.abc import Callable, Sequence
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

    @property
    def is_numbered(self) -> bool:
        return any(map(_NUMBERED.match, self.bare))

    def caption(self) -> str:
        """Return the line that numbers the level, else the first; then a name in quotes, if any."""
        numbered = [line for line in self.bare if _NUMBERED.match(line)]
        label = numbered[-1:] or self.bare[:1]
        names = [line for line in self.bare if line[0] == line[-1] == "'" and line not in label]
        return " ".join(label + names[:1])


class Captions:
    """Follows a file from board to board. `footer` finds the lines after its last one."""

    def __init__(self, header: Sequence[str], footer: Callable[[], Sequence[str]]) -> None:
        fields = _read(header).fields
        self._author = fields.get("author", "")
        self._opening: Sequence[str] = (_paragraphs(header) or [[]])[-1]  # About the first board.
        self._before = heading = _read(self._opening)
        last = _read(footer()) if fields or heading.bare else _Notes()
        self._fields_lead = bool(heading.fields if heading.bare else fields) and not last.fields
        self._bare_leads = bool(heading.bare) and not last.bare

    def credit(self, gap: Sequence[str], is_last: bool) -> tuple[str, str]:
        """Return the next board's title and author, given the lines that follow it."""
        before = self._before
        if self._opening:
            before.bare, self._opening = _first_heading(self._opening, () if is_last else gap), ()
        after, below = (_read(gap), _Notes()) if is_last else _divide(gap, self._fields_lead)
        leads = self._bare_leads or (before.is_numbered and after.is_numbered)
        if leads and before.bare and not (is_last or below.bare or "title" in below.fields):
            below.bare = after.bare  # This board has its heading, and the next has no other.
        self._before = below
        fields = before.fields | after.fields
        title = fields.get("title") or before.caption() or after.caption()
        return title, fields.get("author") or self._author


def _first_heading(opening: Sequence[str], gap: Sequence[str]) -> list[str]:
    """Return the first board's bare lines, without a file's header that a lone `;` parts them from.

    Where the second board's heading has such parts too, they are just how headings are written.
    """
    parts = _parts(opening)
    if len(parts) > 1 and len(_parts((_paragraphs(gap) or [[]])[-1])) < 2:
        return parts[-1]
    return _read(opening).bare


def _parts(paragraph: Sequence[str]) -> list[list[str]]:
    parts = _paragraphs([line if any(map(str.isalnum, line)) else "" for line in paragraph])
    return [bare for part in parts if (bare := _read(part).bare)]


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
