"""English text that a page can say again in its reader's language.

A phrase is an ordinary string to the API, MCP and commands. It also remembers its template
and values, so no code below the pages has to know who is reading.
"""

from collections.abc import Iterable
from functools import reduce
from gettext import NullTranslations
from typing import Any


class Phrase(str):
    """Made by the functions below. A string that is cut or joined from one is English for good."""

    template: str
    plural: str | None
    values: dict[str, Any]

    def translated(self, catalog: NullTranslations) -> str:
        values = {
            name: value.translated(catalog) if isinstance(value, Phrase) else value
            for name, value in self.values.items()
        }
        if self.plural is None:
            return catalog.gettext(self.template) % values
        return catalog.ngettext(self.template, self.plural, self.values["count"]) % values


def phrase(template: str, /, **values: object) -> Phrase:
    """Return the template filled in by `%`. It must be a literal, for the catalog to list it."""
    return _made(template % values, template, None, values)


def counted(singular: str, plural: str, count: int, /, **values: object) -> Phrase:
    """Return the template that fits the count, which stands in it as `%(num)s`."""
    values |= {"count": count, "num": f"{count:,}"}
    return _made((singular if count == 1 else plural) % values, singular, plural, values)


def sentences(*parts: str) -> str:
    """Return those that are not empty, one after the other."""
    return reduce(
        lambda first, next_: phrase("%(first)s %(next)s", first=first, next=next_),
        [part for part in parts if part] or [""],
    )


def listed(items: Iterable[str]) -> str:
    """Return the items with commas between them."""
    return reduce(
        lambda first, next_: phrase("%(first)s, %(next)s", first=first, next=next_),
        list(items) or [""],
    )


def either(items: Iterable[str]) -> str:
    """Return the items with "or" between them."""
    return reduce(
        lambda first, next_: phrase("%(first)s or %(next)s", first=first, next=next_), items
    )


def _made(english: str, template: str, plural: str | None, values: dict[str, Any]) -> Phrase:
    made = Phrase(english)
    made.template, made.plural, made.values = template, plural, values
    return made
