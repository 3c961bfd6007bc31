"""What a player may be called, and where they may say they are from."""

import unicodedata
from functools import cache

import pycountry

from colosseum.errors import Refusal, quoted

_PUNCTUATION = " _.-·"
# Unicode counts these as letters or marks, yet they show nothing, so they could disguise a name.
_INVISIBLE = ("FILLER", "VARIATION SELECTOR", "GRAPHEME JOINER", "VOWEL INHERENT")


def name_key(name: str) -> str:
    """Names with the same key are the same name."""
    return _tidy(_tidy(name).casefold())


def valid_name(written: str) -> str:
    name = _tidy(written)
    strays = [character for character in name if not _allowed(character)]
    if not 2 <= len(name) <= 24:
        problem = f"A name has 2 to 24 characters, and this one has {len(name)}."
    elif strays:
        problem = f"A name cannot contain {quoted(strays[0])}."
    elif not any(character.isalnum() for character in name):
        problem = "A name needs at least one letter or digit."
    else:
        return name
    raise Refusal("invalid_name", f"{problem} Use letters of any script, digits, space and _ . - ·")


def valid_country(written: str | None) -> str | None:
    code = (written or "").strip().upper()
    if code and not country_name(code):
        raise Refusal(
            "invalid_country_code",
            f"{quoted(written)} is not an ISO 3166-1 alpha-2 code such as CN, GB or US."
            " Send one of those, or leave it out.",
        )
    return code or None


def country_name(code: str) -> str | None:
    country = pycountry.countries.get(alpha_2=code)
    return getattr(country, "common_name", country.name) if country else None


@cache
def countries() -> list[tuple[str, str]]:
    """Codes and names, in the order of the names."""
    named = ((each.alpha_2, country_name(each.alpha_2) or "") for each in pycountry.countries)
    return sorted(named, key=lambda pair: unicodedata.normalize("NFD", pair[1]))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _allowed(character: str) -> bool:
    if any(word in unicodedata.name(character, "") for word in _INVISIBLE):
        return False
    # Many scripts write vowels as combining marks.
    is_mark = unicodedata.category(character) in ("Mn", "Mc")
    return character.isalnum() or is_mark or character in _PUNCTUATION
