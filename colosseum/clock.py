"""Days in the arena's zone. A day is an ISO date string, so days sort and compare as text."""

import re
import unicodedata
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from colosseum.errors import Refusal, quoted

Clock = Callable[[], float]


def day_at(moment: float, zone: ZoneInfo) -> str:
    return datetime.fromtimestamp(moment, zone).date().isoformat()


def add_days(day: str, count: int) -> str:
    return (date.fromisoformat(day) + timedelta(days=count)).isoformat()


def start_of(day: str, zone: ZoneInfo) -> float:
    return datetime.combine(date.fromisoformat(day), time(), zone).timestamp()


def timestamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def local_time(moment: float, zone: ZoneInfo) -> str:
    return f"{datetime.fromtimestamp(moment, zone):%Y-%m-%d %H:%M} ({zone.key})"


def read_time(written: str, zone: ZoneInfo, now: float) -> float:
    """Return the moment that `2027-03-06 14:00` is in the zone, or that `+90m` is from now."""
    text = " ".join(unicodedata.normalize("NFKC", written).upper().split())
    if later := re.fullmatch(r"\+ ?(\d{1,5}) ?([SMHD])", text):
        return now + int(later[1]) * {"S": 1, "M": 60, "H": 3600, "D": 86400}[later[2]]
    parts = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)[ T](\d\d?)(:\d\d.*)", text)
    try:
        iso = "{}-{:0>2}-{:0>2} {:0>2}{}".format(*parts.groups()) if parts else ""
        moment = datetime.fromisoformat(iso)
    except ValueError:
        advice = "Write one such as 2027-03-06 14:00, or +90m."
        raise Refusal("invalid_time", f"{quoted(written)} is not a time. {advice}") from None
    if moment.tzinfo:
        return moment.timestamp()
    first, second = (moment.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1))
    if first != second:  # The clocks change then.
        problem = "happens twice" if first < second else "does not exist"
        advice = "Choose another time, or add an offset such as +01:00."
        raise Refusal("invalid_time", f"{text} {problem} in {zone.key}. {advice}")
    return first
