"""What a player may be called, and where they may say they are from."""

import unicodedata
from functools import cache

import disarm
import idna
import pycountry

from colosseum.errors import Refusal, quoted

_PUNCTUATION = " _.-·"
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
# Unicode counts these as letters or marks, yet they show nothing, so they could disguise a name.
_INVISIBLE = ("FILLER", "VARIATION SELECTOR", "GRAPHEME JOINER", "VOWEL INHERENT")


_RESERVED = (
    *("admin", "administrator", "moderator", "official", "operator", "organiser", "organizer"),
    *("root", "staff", "support", "system", "colosseum", "管理员", "管理員", "官方", "系统"),
)


def name_key(name: str) -> str:
    """Return the form in which names are compared: without case or width."""
    return _tidy(_tidy(name).casefold())


def skeleton(name: str) -> str:
    """Return what names that look alike have in common, by Unicode's confusables data."""
    return disarm.skeleton_key(name, digit_policy="tr39")


def columns(name: str) -> dict[str, str]:
    """Return the name with the forms that it is looked up by."""
    return {"name": name, "name_key": name_key(name), "name_skeleton": skeleton(name)}


def refuse_reserved(name: str, site_name: str) -> None:
    """Refuse a name that would seem to speak for the arena. Its operator can still give one."""
    forms = {skeleton(name), skeleton(name_key(name))}
    if any(skeleton(reserved) in forms for reserved in (*_RESERVED, site_name)):
        raise Refusal("name_taken", f"The name {quoted(name)} is reserved. Choose another.")


def valid_name(written: str) -> str:
    name = _tidy(written)
    strays = [character for at, character in enumerate(name) if not _allowed(name, at)]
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
    """Return codes and names, in the order of the names."""
    named = ((each.alpha_2, country_name(each.alpha_2) or "") for each in pycountry.countries)
    return sorted(named, key=lambda pair: unicodedata.normalize("NFD", pair[1]))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _allowed(name: str, position: int) -> bool:
    character = name[position]
    if character in _JOINERS:  # Persian and Indic spelling need these, where they change a shape.
        return bool(unicodedata.name(name[position - 1], "")) and idna.valid_contextj(
            name, position
        )
    if any(word in unicodedata.name(character, "") for word in _INVISIBLE):
        return False
    # Many scripts write vowels as combining marks.
    is_mark = unicodedata.category(character) in ("Mn", "Mc")
    return character.isalnum() or is_mark or character in _PUNCTUATION
