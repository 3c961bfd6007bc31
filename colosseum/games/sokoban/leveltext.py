"""A level file's text, held compactly and read a few lines at a time."""

import codecs
import re
from collections.abc import Iterable
from contextlib import suppress

EXCERPT = 2**16  # The most bytes that are turned into lines at once.
_SAMPLE = 2**18  # The bytes from which an encoding is guessed.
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
        self._blank_comments()

    @classmethod
    def decode(cls, raw: bytes) -> "LevelText":
        """Read `raw` in the first likely encoding that fits all of it."""
        from bs4.dammit import EncodingDetector

        sample = raw[:_SAMPLE]
        if len(raw) > _SAMPLE:  # Half a character would rule out its own encoding.
            sample = sample[: sample.rfind(b"\n") + 1] or sample
        detector = EncodingDetector(sample, user_encodings=["utf-8", "windows-1252"])
        starts = range(len(sample) - len(detector.markup), len(raw), EXCERPT)  # After any BOM.

        def read(encoding: str, errors: str) -> "LevelText":
            pieces = (raw[start : start + EXCERPT] for start in starts)
            return cls(codecs.iterdecode(pieces, encoding, errors))

        for encoding in detector.encodings:
            with suppress(UnicodeError, LookupError):
                return read(encoding, "strict")
        return read(detector.sniffed_encoding or "utf-8", "replace")

    def count_lines(self, start: int = 1, stop: int | None = None) -> int:
        return self.data.count(b"\n", start, stop) + self.data.count(b"\r", start, stop)

    def line(self, start: int, stop: int) -> str:
        """One line, or the beginning of a very long one."""
        return _tidy(self._string(start, min(stop, start + EXCERPT)))

    def lines(self, start: int, stop: int) -> list[str]:
        """The lines of a stretch. Of a very long one, those at each end, and a blank between."""
        if stop - start <= EXCERPT:
            return [_tidy(line) for line in self._string(start, stop).split("\n")[:-1]]
        half = EXCERPT // 2
        return [*self.lines(start, start + half), "", *self.lines(stop - half, stop)[1:]]

    def _string(self, start: int, stop: int) -> str:
        return self.data[start:stop].decode(errors="ignore")  # A cut may split a character.

    def _append(self, text: str) -> None:
        text = text.replace("\r\r\n", "\r\n").replace("\r\n", "\n").replace("\r", "\n")
        self.data += text.encode(errors="replace")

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


def _tidy(line: str) -> str:
    return ";" if line.startswith("::") else line.rstrip()
