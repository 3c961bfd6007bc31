"""Countries, dates and times, as the reader's language writes them."""

from datetime import date, datetime
from functools import cache
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_date, format_datetime

from colosseum.clock import local_time
from colosseum.phrases import phrase
from colosseum.services.accounts import names
from colosseum.web import language

_CHINESE_TIME = "y年M月d日 HH:mm（zzzz）"


def country_name(code: str) -> str | None:
    return _countries(language.current()).get(code)


def countries() -> list[tuple[str, str]]:
    """Return codes and names, in the order in which the reader looks for them."""
    return list(_countries(language.current()).items())


@cache
def _countries(tag: str) -> dict[str, str]:
    if tag == "en":
        return dict(names.countries())
    named = ((code, Locale(tag).territories[code]) for code, _ in names.countries())
    # This encoding lists the common characters by their pinyin, and the rare ones after them.
    return dict(sorted(named, key=lambda pair: pair[1].encode("gb18030")))


def long_date(day: str) -> str:
    pattern = language.say(phrase("EEEE d MMMM y"))
    return format_date(date.fromisoformat(day), pattern, language.current())


def time_in(moment: float, zone: ZoneInfo) -> str:
    """Return the date and time there, with the zone's name."""
    if language.current() == "en":
        return local_time(moment, zone)
    return format_datetime(datetime.fromtimestamp(moment, zone), _CHINESE_TIME, zone, "zh")
