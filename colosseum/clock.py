"""Days in the arena's zone. A day is an ISO date string, so days sort and compare as text."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

Clock = Callable[[], float]


def day_at(moment: float, zone: ZoneInfo) -> str:
    return datetime.fromtimestamp(moment, zone).date().isoformat()


def add_days(day: str, count: int) -> str:
    return (date.fromisoformat(day) + timedelta(days=count)).isoformat()


def start_of(day: str, zone: ZoneInfo) -> float:
    return datetime.combine(date.fromisoformat(day), time(), zone).timestamp()


def timestamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
