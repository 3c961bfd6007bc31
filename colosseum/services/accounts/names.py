"""What a player may be called, and where they may say they are from."""

import secrets
import unicodedata
from functools import cache
from sqlite3 import Connection

import disarm
import idna
import pycountry

from colosseum.errors import Refusal, quoted
from colosseum.phrases import phrase, sentences
from colosseum.store import players

_LONGEST = 24
_SUFFIX_DIGITS = (4, 4, 6, 8, 12)  # One try at a suggestion for each.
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


def refuse_reserved(sql: Connection, name: str, site_name: str) -> None:
    """Refuse a name that would seem to speak for the arena. Its operator can still give one."""
    if _is_reserved(name, site_name):
        message = phrase("The name %(name)s is reserved. Choose another.", name=quoted(name))
        raise taken(sql, name, site_name, message)


def require_free(
    sql: Connection, name: str, site_name: str, advice: str, owner: int | None = None
) -> None:
    """Refuse a name that is another player's, or could be mistaken for it."""
    for other in players.alike(sql, name_key(name), skeleton(name)):
        if other.id != owner:
            cause = (
                phrase("The name %(name)s is taken.", name=quoted(name))
                if name_key(other.name or "") == name_key(name)
                else phrase("The name %(name)s looks like one that is taken.", name=quoted(name))
            )
            message = sentences(cause, advice, phrase("Otherwise choose another name."))
            raise taken(sql, name, site_name, message)


def taken(sql: Connection, name: str, site_name: str, message: str) -> Refusal:
    """Return the refusal of a valid name, which goes on to suggest a free one like it."""
    stem = "player" if _is_reserved(name, site_name) else name
    for digits in _SUFFIX_DIGITS:
        # At random, so that a class who all ask at once are not all told the same.
        number = "".join(secrets.choice("23456789") for _ in range(digits))
        other = f"{stem[: _LONGEST - digits - 1].rstrip(_PUNCTUATION + _JOINERS)}-{number}"
        is_allowed = not _fault(other) and not _is_reserved(other, site_name)
        if is_allowed and not players.alike(sql, name_key(other), skeleton(other)):
            # Not `quoted`, which would escape a joiner and so spoil the name.
            offer = phrase("The name '%(name)s' is free.", name=other)
            return Refusal("name_taken", sentences(message, offer), suggested_name=other)
    return Refusal("name_taken", message)


def valid_name(written: str) -> str:
    name = _tidy(written)
    if fault := _fault(name):
        advice = phrase("Use letters of any script, digits, space and _ . - ·")
        raise Refusal("invalid_name", sentences(fault, advice))
    return name


def valid_country(written: str | None) -> str | None:
    code = (written or "").strip().upper()
    if code and not country_name(code):
        message = phrase(
            "%(code)s is not an ISO 3166-1 alpha-2 code such as CN, GB or US."
            " Send one of those, or leave it out.",
            code=quoted(written),
        )
        raise Refusal("invalid_country_code", message)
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


def _is_reserved(name: str, site_name: str) -> bool:
    forms = {skeleton(name), skeleton(name_key(name))}
    return any(skeleton(reserved) in forms for reserved in (*_RESERVED, site_name))


def _fault(name: str) -> str | None:
    if not 2 <= len(name) <= _LONGEST:
        return phrase("A name has 2 to 24 characters, and this one has %(count)s.", count=len(name))
    if strays := [character for at, character in enumerate(name) if not _allowed(name, at)]:
        return phrase("A name cannot contain %(character)s.", character=quoted(strays[0]))
    if not any(character.isalnum() for character in name):
        return phrase("A name needs at least one letter or digit.")
    return None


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
