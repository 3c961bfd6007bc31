"""Keeping users' text as text, wherever it is shown."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from colosseum.errors import Refusal

_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Remove the characters that would steer a terminal, break a feed or reverse a line."""
    return _CONTROLS.sub("", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def slug(text: str) -> str:
    """Return a name as it stands in an address: in lower case, with hyphens between its words."""
    return "-".join(re.findall(r"\w+", text.lower()))[:40]


def decode(data: bytes, encoding: str | None = None) -> str:
    """Return a user's file as text, in the encoding that they name or else its likeliest."""
    return "".join(decode_pieces([data], encoding or likeliest_encoding(data) or "utf-8"))


def likeliest_encoding(sample: bytes) -> str | None:
    """Return the encoding of a text, or None for what is no text."""
    import chardet

    # In a few words, rare code pages win by chance.
    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(sample, encoding_era=era, prefer_superset=True)["encoding"]


def decode_pieces(pieces: Iterable[bytes], encoding: str) -> Iterator[str]:
    """Yield a file's text piece by piece, without byte-order marks, or refuse."""
    try:
        b"\n".decode(encoding, "ignore")  # Refuses a codec that is not for text, such as zip.
        for text in codecs.iterdecode(pieces, encoding):
            yield text.replace("\ufeff", "")
    except (LookupError, UnicodeError) as error:
        raise Refusal(
            "invalid_encoding", f"The file cannot be read ({error}). Try --encoding."
        ) from None


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """Return CSV with a byte-order mark, without which Excel misreads Chinese names."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
