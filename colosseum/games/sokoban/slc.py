"""Reads SLC, the XML form of a level collection."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from colosseum.games.sokoban.leveltext import EXCERPT, LevelText, not_a_level_file

_DEEPEST = 20


@dataclass
class Drawn:
    """One `Level` element."""

    line: int  # Of its first row.
    title: str
    author: str
    rows: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # The text of its other elements.
    size: int = 0  # Of the rows. Past EXCERPT, no more are kept.


def read(text: LevelText) -> Iterator[Drawn]:
    """Yield each level as it is reached. Refuses broken XML, and any that defines entities."""
    data, parser = text.data, DefusedExpatParser()
    first = data.index(b"<")
    reader = _Reader(parser, text.count_lines(1, first))
    parser.setContentHandler(reader)
    try:
        for piece in text.pieces(first):  # As text, so that its declared encoding is ignored.
            parser.feed(piece)
            yield from reader.take()
        parser.close()
        yield from reader.take()
    except SAXParseException as error:
        raise not_a_level_file(
            f"its XML is broken at line {reader.line}: {error.getMessage()}"
        ) from None
    except DefusedXmlException:
        raise not_a_level_file("its XML defines entities or refers to other files") from None


class _Reader(ContentHandler):
    def __init__(self, parser: DefusedExpatParser, lines_before: int) -> None:
        super().__init__()
        self._parser, self._lines_before = parser, lines_before
        self._author, self._text, self._depth = "", io.StringIO(), 0
        self._level: Drawn | None = None
        self._done: list[Drawn] = []

    @property
    def line(self) -> int:
        return self._lines_before + (self._parser.getLineNumber() or 1)

    def take(self) -> list[Drawn]:
        done, self._done = self._done, []
        return done

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self._text, self._depth = io.StringIO(), self._depth + 1
        if self._depth > _DEEPEST:
            raise not_a_level_file(f"its XML is nested more than {_DEEPEST} deep")
        if name == "LevelCollection":
            self._author = attrs.get("Copyright", "")
        elif name == "Level":
            self._level = Drawn(
                self.line, attrs.get("Id", ""), attrs.get("Copyright") or self._author
            )
        elif name == "L" and self._level and not self._level.rows:
            self._level.line = self.line

    def characters(self, content: str) -> None:
        if self._text.tell() <= EXCERPT:
            self._text.write(content)

    def endElement(self, name: str) -> None:
        level, text, self._text = self._level, self._text.getvalue(), io.StringIO()
        self._depth -= 1
        if level is None:
            return
        if name == "Level":
            self._done.append(level)
            self._level = None
        elif name == "L" and level.size <= EXCERPT:
            level.rows.append(text.rstrip())
            level.size += len(text) + 1
        elif name != "L" and len(level.notes) < 100:
            level.notes.append(" ".join(text.split()))
            level.notes.append("")
