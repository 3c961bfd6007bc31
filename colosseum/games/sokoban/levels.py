"""Reads XSB, SOK and Boxoban level files: tells the boards from the text around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.captions import attributions
from colosseum.games.sokoban.xsb import BadBoard, BoardTooLarge, has_only_symbols, parse_board

_LINE_BREAK = re.compile(r"\r{0,2}\n|\r")
_COMMENT_START = re.compile(r"\s*comments?\s*:", re.IGNORECASE)
_COMMENT_END = re.compile(r"\s*comments?[-_ ]?end\b", re.IGNORECASE)
# Two letters running that are not SOK's pieces, or a heading such as "## 12".
_PROSE = re.compile(r"[^\W\d_pPbB]{2}|^\s*#+ \d+$")
_PIECE_OR_RUN = re.compile(r"[@+$*pPbB|]|[0-9][#(]")


@dataclass(frozen=True)
class Entry:
    """One board of a file. It has either a `level` or a `problem`."""

    number: int  # Its position in the file, from 1.
    line: int  # Of the board's first row.
    title: str
    author: str
    level: Level | None = None
    problem: str | None = None
    too_large: bool = False


def read_levels(text: str) -> Iterator[Entry]:
    """Every board in `text`. A malformed one keeps its number and does not stop the rest."""
    lines = _without_comment_blocks([line.rstrip() for line in _LINE_BREAK.split(text)])
    rows = [line.partition(";")[0].rstrip() for line in lines]
    boards = list(_find_boards(rows))
    edges = [0, *(edge for board in boards for edge in (board.start, board.stop)), len(lines)]
    gaps = [lines[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    credited = zip(boards, attributions(gaps), strict=True)
    for number, (board, (title, author)) in enumerate(credited, 1):
        line = board.start + 1
        try:
            entry = Entry(number, line, title, author, parse_board(rows[board], line))
        except BadBoard as error:
            too_large = isinstance(error, BoardTooLarge)
            entry = Entry(number, line, title, author, None, str(error), too_large)
        yield entry


def _without_comment_blocks(lines: list[str]) -> list[str]:
    """Comments may hold anything, even boards. They shrink to a bare `;` to keep line numbers."""
    kept = [";" if line.startswith("::") else line for line in lines]
    start = None
    for index, line in enumerate(lines):
        if _COMMENT_START.match(line):
            start = index
        elif _COMMENT_END.match(line):
            first = index if start is None else start
            kept[first : index + 1] = [";"] * (index + 1 - first)
            start = None
    return kept


def _find_boards(rows: list[str]) -> Iterator[slice]:
    for is_run, run in groupby(range(len(rows)), lambda index: _could_be_row(rows[index])):
        drawn = [index for index in run if is_run and not _PROSE.search(rows[index])]
        # Prose at either end is a heading. In the middle it is a typo, and gets reported.
        if drawn and _is_board([rows[index] for index in drawn]):
            yield slice(drawn[0], drawn[-1] + 1)


def _could_be_row(row: str) -> bool:
    """Lenient, so that a typo spoils one board and does not split it into two."""
    text = row.strip()
    if has_only_symbols(text) and not text[-1:].isdigit():
        return any(symbol in text for symbol in "#@$*")
    is_framed = text.startswith("#") and text.endswith("#")
    return text.count("#") > 1 and (is_framed or not _PROSE.search(text))


def _is_board(rows: list[str]) -> bool:
    """Rules and banners are drawn with `#` too, but they are thin and hold no pieces."""
    text = "\n".join(rows)
    return "#" in text and (len(rows) > 2 or bool(_PIECE_OR_RUN.search(text)))
