"""Spares each rendering the lookups that Jinja and Flask-Babel would repeat."""

from collections.abc import MutableMapping
from typing import Any

from flask.templating import Environment

from colosseum.web import language


class FlatGlobals(Environment):
    """Gives each template a dict of the globals, as Jinja's ChainMap is slow to copy and search."""

    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        return {**self.globals, **(d or {})}


def find_catalog_once(environment: Any) -> None:
    """Replace Flask-Babel's functions, which work out the reader's catalog again for each text."""
    environment.install_gettext_callables(
        gettext=lambda *text: language.catalog().gettext(*text),
        ngettext=lambda *text: language.catalog().ngettext(*text),
        pgettext=lambda *text: language.catalog().pgettext(*text),
        npgettext=lambda *text: language.catalog().npgettext(*text),
        newstyle=True,
    )
    environment.globals["_"] = environment.globals["gettext"]  # Jinja's own looks that up.
