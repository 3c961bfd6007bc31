"""Spares each rendering the lookups that Jinja and Flask-Babel would repeat."""

from collections.abc import MutableMapping
from gettext import NullTranslations
from typing import Any

from flask import has_request_context
from flask.templating import Environment
from flask_babel import get_translations

from colosseum.web import context

_CATALOG = "colosseum.catalog"  # The key in the WSGI environment.


class FlatGlobals(Environment):
    """Gives each template a dict of the globals, as Jinja's ChainMap is slow to copy and search."""

    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        return {**self.globals, **(d or {})}


def find_catalog_once(environment: Any) -> None:
    """Replace Flask-Babel's functions, which work out the reader's catalog again for each text."""
    environment.install_gettext_callables(
        gettext=lambda *text: _catalog().gettext(*text),
        ngettext=lambda *text: _catalog().ngettext(*text),
        pgettext=lambda *text: _catalog().pgettext(*text),
        npgettext=lambda *text: _catalog().npgettext(*text),
        newstyle=True,
    )
    environment.globals["_"] = environment.globals["gettext"]  # Jinja's own looks that up.


def _catalog() -> NullTranslations:
    """Return the catalog of the request's first text. So force a locale before any is said."""
    kept = context.current_request().environ if has_request_context() else {}
    if _CATALOG not in kept:
        kept[_CATALOG] = get_translations()
    catalog: NullTranslations = kept[_CATALOG]
    return catalog
