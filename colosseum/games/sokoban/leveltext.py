"""A level file's text, held compactly and read a few lines at a time."""

import codecs
import re
from collections.abc import Iterable, Iterator

from colosseum.errors import Refusal
from colosseum.text import decode_pieces, likeliest_encoding

EXCERPT = 2**16  # The most bytes that are turned into lines at once.
_HEAD = 1024  # Holds a file's signature, or the encoding that it declares.
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_HARMLESS = bytes.maketrans(b"\x1a\x1b", b"  ")  # DOS's end of file, and a terminal's escape.
_SLC = re.compile(rb"(?s)\s*+(?=<).*?<SokobanLevels\b")
_QUOTE_MARKS = re.compile(rb"\n[> ]*>")
_INDENT = rb"[ \t\xc2\xa0\xe3\x80]*+"  # With the bytes of no-break and ideographic spaces.
_COMMENT_END = re.compile(rb"[cC](?i:omments?[-_ ]?end)\b.*")
_LAST_COMMENT_START = re.compile(rb"(?is).*\n(%bcomments?%b:)" % (_INDENT, _INDENT))
_ONLY_INDENT = re.compile(_INDENT)
_BLANKED = bytes(ord("\r" if byte == ord("\n") else ";") for byte in range(256))


class LevelText:
    """`data` is UTF-8 with a line feed before and after every line. Places in it are offsets.

    A string could take four times the room, and a list of lines thirty times.
    """

    def __init__(self, pieces: Iterable[str]) -> None:
        self.data, held = bytearray(b"\n"), ""
        for piece in pieces:
            text = held + piece
            cut = max(len(text.rstrip("\r")), len(text) - 2)  # Its line feed may be yet to come.
            self._append(text[:cut])
            held = text[cut:]
        self._append(held + "\n")
        if not self.is_slc:
            self._unquote()
            self._blank_comments()

    @property
    def is_slc(self) -> bool:
        return bool(_SLC.match(self.data, 0, EXCERPT))

    @classmethod
    def decode(cls, raw: bytes, encoding: str | None = None) -> "LevelText":
        """Read `raw` in the given encoding or else its likeliest, or refuse."""
        if not (encoding := encoding or likeliest_encoding(_sample(raw))):
            raise not_a_level_file("it is not text, so it holds no Sokoban board")
        pieces = (raw[start : start + EXCERPT] for start in range(0, len(raw), EXCERPT))
        return cls(decode_pieces(pieces, encoding))

    def pieces(self, first: int) -> Iterator[str]:
        starts = range(first, len(self.data), EXCERPT)
        return codecs.iterdecode((bytes(self.data[n : n + EXCERPT]) for n in starts), "utf-8")

    def count_lines(self, start: int = 1, stop: int | None = None) -> int:
        return self.data.count(b"\n", start, stop) + self.data.count(b"\r", start, stop)

    def line(self, start: int, stop: int) -> str:
        """Return one line, or the beginning of a very long one."""
        return _tidy(self._string(start, min(stop, start + EXCERPT)))

    def lines(self, start: int, stop: int) -> list[str]:
        """Return a stretch's lines; of a very long one, those at each end with a blank between."""
        if stop - start <= EXCERPT:
            return [_tidy(line) for line in self._string(start, stop).split("\n")[:-1]]
        half = EXCERPT // 2
        return [*self.lines(start, start + half), "", *self.lines(stop - half, stop)[1:]]

    def _string(self, start: int, stop: int) -> str:
        return self.data[start:stop].decode(errors="ignore")  # A cut may split a character.

    def _append(self, text: str) -> None:
        text = text.replace("\x1a", "").replace("\r\r\n", "\n")
        self.data += text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace")

    def _unquote(self) -> None:
        """Take a mail's quote marks off the lines, in place."""
        data, start, kept = self.data, 0, 0
        while start < len(data):
            stop = data.rfind(b"\n", start + 1, start + EXCERPT)
            stop = stop if stop > 0 else start + EXCERPT
            part = _QUOTE_MARKS.sub(b"\n", data[start:stop])
            data[kept : kept + len(part)] = part
            start, kept = stop, kept + len(part)
        del data[kept:]

    def _blank_comments(self) -> None:
        """Turn each comment block, which may hold even boards, into one line of semicolons.

        Its line feeds become carriage returns, so that later lines keep their numbers.
        """
        data, done = self.data, 0
        for end in _COMMENT_END.finditer(data):
            last_line = data.rfind(b"\n", 0, end.start()) + 1
            if _ONLY_INDENT.fullmatch(data, last_line, end.start()):
                opened = _LAST_COMMENT_START.match(data, done, last_line)
                done = end.end()
                for start in range(opened.start(1) if opened else last_line, done, EXCERPT):
                    part = slice(start, min(start + EXCERPT, done))
                    data[part] = data[part].translate(_BLANKED)


def not_a_level_file(cause: str) -> Refusal:
    formats = "XSB, SOK, SLC and Boxoban files are read."
    return Refusal("invalid_file", f"This is not a level file: {cause}. {formats}")


def _sample(raw: bytes) -> bytes:
    """Return the bytes that tell the encoding: the first, and those from where ASCII ends."""
    telling = _NOT_ASCII.search(raw)
    start = max(_HEAD, (telling.start() // _HEAD - 1) * _HEAD if telling else 0)
    return (raw[:_HEAD] + raw[start : start + 4 * EXCERPT]).translate(_HARMLESS)


def _tidy(line: str) -> str:
    return ";" if line.startswith("::") else line.rstrip()
