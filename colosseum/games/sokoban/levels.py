"""Reads XSB, SOK, SLC and Boxoban level files: tells the boards from the text around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise

from colosseum.games.sokoban import slc
from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.captions import Captions
from colosseum.games.sokoban.leveltext import EXCERPT, LevelText
from colosseum.games.sokoban.xsb import (
    BadBoard,
    BoardTooLarge,
    has_only_symbols,
    parse_board,
    resembles_board,
)

# Two letters running that are not SOK's pieces, or a heading such as "## 12".
_PROSE = re.compile(r"[^\W\d_pPbB]{2}|^\s*#+ \d+$")
_PIECE_OR_RUN = re.compile(rb"[@+$*pPbB|]|[0-9][#(]")
_MOST_FALSE_STARTS = 1000  # Banners and the like, before a file's first level.

# Short cuts past millions of lines, which never change what the rules below decide.
_SIGN = re.compile(rb"[#@$*]")  # Every row has one.
# A line with a sign and no prose, and then a piece or two more such lines.
_MIGHT_START_BOARD = re.compile(
    rb"""\n (?=%(sign)b) (?![^\n;]*?[ac-oq-zAC-OQ-Z]{2}) (?!\#++[ ][0-9]++\n)
    (?: %(piece)b | .*+\n (?=%(sign)b) (?: %(piece)b | .*+\n %(sign)b ) )"""
    % {b"sign": rb"[^\n;#@$*]*+[#@$*]", b"piece": rb"[^\n;@+$*pPbB|0-9]*+[^\n;]"},
    re.VERBOSE,
)
_EMPTY_ROW = re.compile(rb"[ 0-9]*+[-_][-_ 0-9]*+\n")
_PLAYER_OR_BLOCK = re.compile(rb"[@+$pPb]")
_END_OF_PLAIN_ROWS = re.compile(
    rb"\n(?![-_ .+|()0-9]*+[#@$*](?:[-_ .+#@$*]*+|[-_ .+#@$*|()0-9]*+(?<![0-9 ]))\n)"
)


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
    notes: Sequence[str] = ()  # The lines around the board, where a solution may be.


def read_levels(source: str | LevelText) -> Iterator[Entry]:
    """Yield each board as it is asked for. A malformed one does not stop the rest."""
    text = LevelText([source]) if isinstance(source, str) else source
    return _read_slc(text) if text.is_slc else _read_plain(text)


def holds_levels(text: LevelText) -> bool:
    """Say whether it is a level file, and not some other text with rows of `#` in it."""
    if text.is_slc:
        return any(slc.read(text))
    boards = islice(_find_boards(text, 1, len(text.data)), _MOST_FALSE_STARTS)
    return any(resembles_board(_rows(text, board)) for board in boards)


def _read_slc(text: LevelText) -> Iterator[Entry]:
    for number, drawn in enumerate(slc.read(text), 1):
        entry = Entry(number, drawn.line, drawn.title, drawn.author, notes=drawn.notes)
        yield _with_board(entry, drawn.rows, drawn.size)


def _read_plain(text: LevelText) -> Iterator[Entry]:
    end = len(text.data)
    boards = _find_boards(text, 1, end)
    if (first := next(boards, None)) is None:
        return
    above = text.lines(1, first.start)
    captions = Captions(above, lambda: _footer(text))
    line = 1 + text.count_lines(1, first.start)
    neighbours = pairwise(chain([first], boards, [range(end, end)]))
    for number, (board, following) in enumerate(neighbours, 1):
        below = text.lines(board.stop, following.start)
        title, author = captions.credit(below, is_last=not following)
        entry = Entry(number, line, title, author, notes=[*below, "", *above])
        yield _with_board(entry, _rows(text, board), len(board))
        line, above = line + text.count_lines(board.start, following.start), below


def _with_board(entry: Entry, rows: Sequence[str], size: int) -> Entry:
    try:
        if size > EXCERPT:
            raise BoardTooLarge(entry.line)
        return replace(entry, level=parse_board(rows, entry.line))
    except BadBoard as error:
        return replace(entry, problem=str(error), too_large=isinstance(error, BoardTooLarge))


def _rows(text: LevelText, board: range) -> list[str]:
    return list(map(_row, text.lines(board.start, board.stop)))


def _footer(text: LevelText) -> list[str]:
    """Return the lines after the last board, sought from the end in overlapping windows."""
    data = text.data
    for reach in range(len(data), 0, -EXCERPT):
        stop = data.rfind(b"\n", 0, reach) + 1
        start = data.find(b"\n", max(0, reach - 2 * EXCERPT), reach) + 1
        if start and (boards := list(_find_boards(text, start, stop))):
            return text.lines(boards[-1].stop, len(data))
    return []


def _find_boards(text: LevelText, start: int, stop: int) -> Iterator[range]:
    data = text.data
    while sign := _SIGN.search(data, start, stop):
        hint = _MIGHT_START_BOARD.search(data, data.rfind(b"\n", 0, sign.start()), stop)
        if not hint:
            return
        board, start = _read_run(text, hint.start() + 1, stop)
        if board and not _is_ornament(data, board):
            yield board


def _is_ornament(data: bytearray, board: range) -> bool:
    """Say whether it is a drawing that an empty row, such as `-----`, sets off within a level."""
    above = data.rfind(b"\n", 0, board.start - 1) + 1
    is_set_off = _EMPTY_ROW.match(data, board.stop) or _EMPTY_ROW.match(data, above)
    return bool(is_set_off) and not _PLAYER_OR_BLOCK.search(data, board.start, board.stop)


def _read_run(text: LevelText, start: int, stop: int) -> tuple[range | None, int]:
    """Follow rows from `start` until they end. Return their board, if any, and where to go on."""
    data, first, last = text.data, 0, 0
    rows, has_wall, has_piece = 0, False, False
    while start < stop:
        plain = _END_OF_PLAIN_ROWS.search(data, start - 1, stop)
        assert plain  # The last line feed matches.
        drawn: bytes | bytearray
        if plain.end() > start:
            after = plain.end()
            drawn = data[start : min(after - 1, start + EXCERPT)]
        else:
            after = data.index(b"\n", start) + 1
            row = _row(text.line(start, after))
            if not _could_be_row(row):
                start = after
                break
            # Prose at either end is a heading. In the middle it is a typo, and gets reported.
            drawn = b"" if _PROSE.search(row) else row.encode()
        if drawn:
            first, last, rows = first or start, after, rows + drawn.count(b"\n") + 1
            has_wall = has_wall or b"#" in drawn
            has_piece = has_piece or bool(_PIECE_OR_RUN.search(drawn))
        start = after
    # Rules and banners are drawn with `#` too, but they are thin and hold no pieces.
    return range(first, last) if has_wall and (rows > 2 or has_piece) else None, start


def _row(line: str) -> str:
    return line.partition(";")[0].rstrip()


def _could_be_row(row: str) -> bool:
    """Lenient, so that a typo spoils one board and does not split it into two."""
    text = row.strip()
    if has_only_symbols(text) and not text[-1:].isdigit():
        return any(symbol in text for symbol in "#@$*")
    is_framed = text.startswith("#") and text.endswith("#")
    return text.count("#") > 1 and (is_framed or not _PROSE.search(text))
