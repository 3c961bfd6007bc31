"""Reads XSB, SOK and Boxoban level files: tells the boards from the text around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.captions import Captions
from colosseum.games.sokoban.leveltext import EXCERPT, LevelText
from colosseum.games.sokoban.xsb import BadBoard, BoardTooLarge, has_only_symbols, parse_board

# Two letters running that are not SOK's pieces, or a heading such as "## 12".
_PROSE = re.compile(r"[^\W\d_pPbB]{2}|^\s*#+ \d+$")
_PIECE_OR_RUN = re.compile(rb"[@+$*pPbB|]|[0-9][#(]")

# Short cuts past millions of lines, which never change what the rules below decide.
_SIGN = re.compile(rb"[#@$*]")  # Every row has one.
# A line with a sign and no prose, and then a piece or two more such lines.
_MIGHT_START_BOARD = re.compile(
    rb"""\n (?=%(sign)b) (?![^\n;]*?[ac-oq-zAC-OQ-Z]{2}) (?!\#++[ ][0-9]++\n)
    (?: %(piece)b | .*+\n (?=%(sign)b) (?: %(piece)b | .*+\n %(sign)b ) )"""
    % {b"sign": rb"[^\n;#@$*]*+[#@$*]", b"piece": rb"[^\n;@+$*pPbB|0-9]*+[^\n;]"},
    re.VERBOSE,
)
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


def read_levels(source: str | LevelText) -> Iterator[Entry]:
    """Every board, each read when it is asked for. A malformed one does not stop the rest."""
    text = LevelText([source]) if isinstance(source, str) else source
    end = len(text.data)
    boards = _find_boards(text, 1, end)
    if (first := next(boards, None)) is None:
        return
    captions = Captions(text.lines(1, first.start), lambda: _footer(text))
    line = 1 + text.count_lines(1, first.start)
    neighbours = pairwise(chain([first], boards, [range(end, end)]))
    for number, (board, following) in enumerate(neighbours, 1):
        gap = text.lines(board.stop, following.start)
        title, author = captions.credit(gap, is_last=not following)
        try:
            entry = Entry(number, line, title, author, _parse(text, board, line))
        except BadBoard as error:
            too_large = isinstance(error, BoardTooLarge)
            entry = Entry(number, line, title, author, None, str(error), too_large)
        yield entry
        line += text.count_lines(board.start, following.start)


def _parse(text: LevelText, board: range, line: int) -> Level:
    if len(board) > EXCERPT:
        raise BoardTooLarge(line)
    return parse_board(list(map(_row, text.lines(board.start, board.stop))), line)


def _footer(text: LevelText) -> list[str]:
    """The lines after the last board, which is sought from the end in overlapping windows."""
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
        if board:
            yield board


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
