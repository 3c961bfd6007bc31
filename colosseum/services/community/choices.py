"""Which part of a board a visitor has asked for."""

from colosseum.errors import Refusal
from colosseum.phrases import phrase
from colosseum.services import days
from colosseum.services.accounts import names
from colosseum.services.arena import Arena
from colosseum.services.ranking import rolling
from colosseum.services.ranking.standings import ALL_TIME, MONTH
from colosseum.store.standings import Filter


def period_of(arena: Arena, period: str | None, day: str | None) -> str:
    """Return `month`, `all`, or a day that has begun."""
    today = days.calendar(arena).today
    if period == MONTH:
        rolling.finish(arena, today)
    if period in (MONTH, ALL_TIME):
        return period
    if day and day > today:
        message = phrase("%(day)s has not begun here. Today is %(today)s.", day=day, today=today)
        raise Refusal("future_date", message)
    return day or today


def filter_of(harness: str | None, country_code: str | None, search: str | None) -> Filter:
    return Filter(harness, names.valid_country(country_code), names.name_key(search or "") or None)
