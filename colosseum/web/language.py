"""Which language a page is in, and saying things in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from gettext import NullTranslations
from typing import Any
from urllib.parse import quote, urlencode

from flask import Flask, Response, current_app, request
from flask_babel import Babel, force_locale, get_locale, get_translations

from colosseum.phrases import Phrase
from colosseum.resources import resource

LANGUAGES = {"en": "English", "zh": "中文"}  # Each by its own name. The first is the default.
_COOKIE, _COOKIE_SECONDS = "lang", 400 * 86400
_OF_PAGE = "X-Page-Language"  # Sent by scripts, so that a page stays in one language.
_ALWAYS_ENGLISH = "meta"  # The blueprint of what is written for machines.
_DEEPEST = 8  # No page has more parts to its path.
_catalogs: dict[str, NullTranslations] = {}


def install(app: Flask) -> None:
    catalogs = str(resource("translations"))
    Babel(app, default_translation_directories=catalogs, locale_selector=_wanted)


def _wanted() -> str:
    """Return the first known language of the address, the asking page, the cookie or browser."""
    # Werkzeug's own match would prefer an exact "en" to the "zh-CN" that stands before it.
    accepted = (tag for tag, quality in request.accept_languages if quality)
    asked = request.args.get("lang", ""), request.headers.get(_OF_PAGE, "")
    tags = (*asked, request.cookies.get(_COOKIE, ""), *accepted)
    found = next(filter(None, map(_known, tags)), None)
    return found if found and request.blueprint != _ALWAYS_ENGLISH else "en"


def _known(tag: str) -> str | None:
    language = tag.strip().lower().replace("_", "-").partition("-")[0]
    return language if language in LANGUAGES else None


def _in_address() -> str | None:
    return _known(request.args.get("lang", ""))


@contextmanager
def of_address_only() -> Iterator[None]:
    """Speak the address's language or English, for an answer that is cached or passed on."""
    with force_locale(_in_address() or "en"):
        yield


def added_to(address: str) -> str:
    """Return the address of such an answer in the reader's language."""
    if current() == "en":
        return address
    return f"{address}{'&' if '?' in address else '?'}lang={current()}"


def remember(response: Response) -> Response:
    """Keep the language that the address asked for, unless an open page is only polling it."""
    if (chosen := _in_address()) and _OF_PAGE not in request.headers:
        response.set_cookie(_COOKIE, chosen, _COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


def here_in(language: str) -> str:
    """Return this page's address in another language, with its other arguments."""
    kept = [pair for pair in request.args.items(multi=True) if pair[0] != "lang"]
    path = "" if request.method in ("GET", "HEAD") else quote(_nearest_page(request.path))
    return f"{path}?{urlencode([*kept, ('lang', language)])}"


def _nearest_page(path: str) -> str:
    """Return the path, or the nearest above it, that a link can open: some only take forms."""
    routes, parts = current_app.url_map.bind(""), path.split("/")[:_DEEPEST]
    above = ("/".join(parts[:depth]) for depth in range(len(parts), 1, -1))
    return next((each for each in above if routes.test(each, "GET")), "/")


def current() -> str:
    """Return the reader's language, which outside a request is English."""
    locale = get_locale()
    return locale.language if locale else "en"


def catalog() -> NullTranslations:
    """Return the reader's catalog, which Flask-Babel would take far longer to find again."""
    if (tag := current()) not in _catalogs:
        _catalogs[tag] = get_translations()
    return _catalogs[tag]


def say(value: Any) -> Any:
    """Return a phrase in the reader's language, and anything else, such as a user's text, as is."""
    return value.translated(catalog()) if isinstance(value, Phrase) else value
