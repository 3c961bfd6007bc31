"""Turns the rows of one board, as level files write them, into a Level."""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent

from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.runlength import expand

MAX_SIDE = 50
_MAX_EXPANSION = 4 * MAX_SIDE**2  # Leaves room for margins and row separators.
_SYNONYMS = str.maketrans("-_\N{NO-BREAK SPACE}pPbB?", "   @+$*.")
_STRAY = re.compile(r"[^#@+$*. 0-9()|]")
_WORD = re.compile(r"[^\W\d]{2}")

Spot = tuple[int, int]  # Row and column.


class BadBoard(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


class BoardTooLarge(BadBoard):
    def __init__(self, line: int) -> None:
        super().__init__(line, f"the board has more than the limit of {MAX_SIDE} cells a side")


def has_only_symbols(text: str) -> bool:
    return not _STRAY.search(text.translate(_SYNONYMS))


def resembles_board(texts: Sequence[str]) -> bool:
    """Say whether rows were meant as a level, however faulty, and are no banner or comment."""
    rows = [row.strip() for text in texts for row in text.translate(_SYNONYMS).split("|")]
    clean = [row for row in rows if row and not _STRAY.search(row)]
    framed = [row for row in rows if row.lstrip("0123456789 ")[:1] == row[-1:] == "#"]
    if len(clean) < 2 or 2 * len(clean) < len(rows):
        return False
    drawn = [row for row in framed if not _WORD.search(row)]
    kinds = sum(any(s in row for row in clean + drawn for s in kind) for kind in ("@+", "$*", "."))
    return len(drawn) > 1 and (kinds == 3 or (kinds > 0 and len(drawn) == len(rows) > 2))


def parse_board(texts: Sequence[str], first_line: int) -> Level:
    """Return the board in those lines, or raise BadBoard with the line and the cause."""
    board = _Board(texts, first_line)
    players, boxes, goals = board.find("@+"), board.find("$*"), board.find(".+*")
    if not players:
        raise BadBoard(first_line, "there is no player (@ or +)")
    if len(players) > 1:
        raise BadBoard(board.line_of(players[1]), "there is more than one player")
    floor = board.region(players[0])
    unreached = set(board.find("$.")) - floor
    outside = unreached and unreached & board.exterior()  # Ornament, unless the level needs it.
    was_even = len(boxes) == len(goals)
    boxes, goals = ([spot for spot in spots if spot not in outside] for spots in (boxes, goals))
    if len(boxes) != len(goals) and was_even:
        raise BadBoard(board.line_of(min(outside)), "a block or a goal lies outside the wall")
    if len(boxes) != len(goals):
        raise BadBoard(first_line, f"blocks ({len(boxes)}) and goals ({len(goals)}) do not match")
    # Walled off, a block on a goal is decoration, but a loose block or a bare goal stays: it
    # makes the level unsolvable.
    floor |= unreached - outside
    if floor.isdisjoint(boxes):
        raise BadBoard(first_line, "there is no block to push")
    return Level(
        size=board.size,
        floor=frozenset(map(board.cell, floor)),
        goals=frozenset(board.cell(goal) for goal in goals if goal in floor),
        traps=frozenset(),
        start=Position(board.cell(players[0]), tuple(board.cell(b) for b in boxes if b in floor)),
    )


class _Board:
    """The symbols as a rectangle, and the line of the file that each row came from."""

    def __init__(self, texts: Sequence[str], first_line: int) -> None:
        self._lines: list[int] = []
        rows: list[str] = []
        for line, row in _rows(texts, first_line):
            self._lines.append(line)
            rows.append(row)
            if len(rows) > MAX_SIDE:
                raise BoardTooLarge(line)
        margin = min((len(row) - len(row.lstrip()) for row in rows), default=0)
        self._height, self._width = len(rows), max(map(len, rows), default=0) - margin
        if self._width > MAX_SIDE:
            raise BoardTooLarge(self._lines[rows.index(max(rows, key=len))])
        self._rows = [row[margin:].ljust(self._width) for row in rows]
        self.size = max(self._height, self._width)

    def find(self, symbols: str) -> list[Spot]:
        rows = enumerate(self._rows)
        return [(y, x) for y, row in rows for x, symbol in enumerate(row) if symbol in symbols]

    def line_of(self, spot: Spot) -> int:
        return self._lines[spot[0]]

    def is_edge(self, spot: Spot) -> bool:
        return spot[0] in (0, self._height - 1) or spot[1] in (0, self._width - 1)

    def region(self, start: Spot) -> set[Spot]:
        """Everything that the walls enclose together with `start`."""
        region, queue = {start}, [start]
        for y, x in queue:
            if self.is_edge((y, x)):
                raise BadBoard(self.line_of((y, x)), "the wall is open, so the player can walk out")
            for near in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
                if near not in region and self._rows[near[0]][near[1]] != "#":
                    region.add(near)
                    queue.append(near)
        return region

    def exterior(self) -> set[Spot]:
        """Everything that no wall encloses."""
        free = set(self.find(" .$*"))
        queue = list(filter(self.is_edge, free))
        exterior = set(queue)
        for y, x in queue:
            found = free.intersection([(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]) - exterior
            exterior |= found
            queue += found
        return exterior

    def cell(self, spot: Spot) -> int:
        """Return the spot's cell once the board is centred in a square."""
        top, left = (self.size - self._height) // 2, (self.size - self._width) // 2
        return (spot[0] + top) * self.size + spot[1] + left


def _rows(texts: Sequence[str], first_line: int) -> Iterator[tuple[int, str]]:
    # Only an indent that all rows share may hold tabs: any other tab has no certain width.
    for line, text in enumerate(dedent("\n".join(texts)).split("\n"), first_line):
        symbols = text.translate(_SYNONYMS)
        if stray := _STRAY.search(symbols):
            raise BadBoard(line, f"{stray[0]!r} is not a board symbol")
        yield from (
            (line, row.rstrip()) for row in _expand(symbols, line).split("|") if row.strip()
        )


def _expand(text: str, line: int) -> str:
    try:
        return expand(text, _MAX_EXPANSION)
    except OverflowError:
        raise BoardTooLarge(line) from None
    except ValueError as error:
        raise BadBoard(line, str(error)) from None
