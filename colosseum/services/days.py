"""Which day it is, and what happens when one ends. Whoever first notices the time does it."""

from sqlite3 import Connection
from typing import NamedTuple
from zoneinfo import ZoneInfo

from colosseum.clock import add_days, day_at, start_of
from colosseum.services import standings
from colosseum.services.arena import Arena
from colosseum.services.modes import MODES
from colosseum.store import facts, runs

GRACE = 3600  # Seconds after midnight in which a started run may still be finished.


class Calendar(NamedTuple):
    today: str
    closed: str  # The latest closed day. It only ever advances.
    resets_at: float
    valid_from: float
    valid_until: float

    @property
    def seconds_left(self) -> int:
        return round(self.resets_at - self.valid_from)


def calendar(arena: Arena) -> Calendar:
    now, known = arena.clock(), arena.calendar
    if known and known.valid_from <= now < known.valid_until:
        return known
    with arena.database.read() as sql:
        stored = facts.read(sql)
    known = _work_out(arena, now, stored.get("closed", ""))
    if (stored.get("closed"), stored.get("month_end")) != (known.closed, known.today):
        with arena.database.write() as sql:
            known = _turn_the_day(arena, sql)
    arena.calendar = known
    return known


def record_zone(arena: Arena) -> None:
    """For a server, whose zone is the arena's."""
    with arena.database.write() as sql:
        facts.put(sql, "timezone", arena.settings.timezone.key)


def follow_recorded_zone(arena: Arena) -> None:
    """For a command. In a shell with another zone, it could close the server's day for good."""
    with arena.database.read() as sql:
        if zone := facts.read(sql).get("timezone"):
            arena.settings = arena.settings.model_copy(update={"timezone": ZoneInfo(zone)})


def _work_out(arena: Arena, now: float, stored_closed: str) -> Calendar:
    zone = arena.settings.timezone
    closed = max(stored_closed, add_days(day_at(now - GRACE, zone), -1))
    # After a change of clock or zone, the local date may be one that has already closed.
    today = max(day_at(now, zone), add_days(closed, 1))
    resets_at = start_of(add_days(today, 1), zone)
    closes_at = start_of(add_days(closed, 2), zone) + GRACE
    # Looking again each second picks up a day that another process has closed.
    return Calendar(today, closed, resets_at, now, min(now + 1, resets_at, closes_at))


def _turn_the_day(arena: Arena, sql: Connection) -> Calendar:
    stored = facts.read(sql)
    was_closed = stored.get("closed", "")
    known = _work_out(arena, arena.clock(), was_closed)
    if known.closed != was_closed:
        for mode in MODES:
            runs.close_days(sql, mode, was_closed, known.closed)
        facts.put(sql, "closed", known.closed)
    if known.today != stored.get("month_end"):
        facts.put(sql, "month_end", known.today)
        standings.roll_month(sql)
    return known
