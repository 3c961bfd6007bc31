"""Which day it is, and what happens when one ends. The first worker to notice does it."""

import json
import logging
import math
from sqlite3 import Connection
from zoneinfo import ZoneInfo

from colosseum.clock import add_days, day_at, start_of
from colosseum.errors import unless_unavailable
from colosseum.games.registry import MODES
from colosseum.services import retiring
from colosseum.services.arena import Arena
from colosseum.services.calendar import PATIENCE, Calendar, Watch
from colosseum.services.ranking import months, rolling
from colosseum.store import batches, facts, open_runs, rate_counts

GRACE = 3600  # Seconds after midnight in which a started run may still be finished.
MONTH_AHEAD = 3600  # Seconds. No sooner, as each win then has one more ranking to change.


def calendar(arena: Arena) -> Calendar:
    """Return the calendar as of now. A server also turns the day, if that is due."""
    now, known = arena.clock(), arena.calendar
    if known and known.watch.seen <= now < known.valid_until:
        return known
    with arena.database.read() as sql:
        stored = facts.read(sql)
    known = _work_out(arena, now, stored)
    if "closed" not in stored:
        known = advance(arena)
    elif _differs(known, arena, stored):
        # On a full disk reading goes on, as far as tomorrow, whose maps are made ahead.
        today = min(known.today, add_days(stored["month_end"], 1))
        known = known._replace(closed=stored["closed"])
        if arena.is_serving:
            known = known._replace(today=today)
            with unless_unavailable():
                known = advance(arena)
    arena.calendar = known
    return known


def advance(arena: Arena) -> Calendar:
    """Record the time, and close and begin days as it calls for. Of long work, do one batch."""
    with arena.database.write() as sql:
        stored = facts.read(sql)
        known = _work_out(arena, arena.clock(), stored)
        before = _watch(arena, stored)
        if known.watch.seen < before.seen - PATIENCE:
            rate_counts.forget_expired(sql, math.inf)  # They would last until the clock caught up.
        if known.watch.jump not in (0, before.jump):
            logging.getLogger("colosseum").warning(
                "The time has jumped, by downtime or a wrong clock. No day closes for %d s.",
                PATIENCE,
            )
        known = _store(sql, known, stored)
    arena.calendar = known
    return known


def catch_up(arena: Arena) -> Calendar:
    """Advance, and do all the batches that are left of closing days."""
    with arena.jobs.turn("closing"):
        while True:
            with arena.database.write() as sql:
                known = advance(arena)
                if not being_closed(facts.read(sql)):
                    return known
            arena.database.give_way()


def prepare_months(arena: Arena, known: Calendar) -> None:
    """Finish today's 30-day boards and, as midnight nears, make tomorrow's."""
    rolling.finish(arena, known.today)
    if known.seconds_left <= MONTH_AHEAD:
        with arena.database.write() as sql:
            tomorrow = add_days(facts.read(sql)["month_end"], 1)
            months.begin_next(sql, tomorrow)
        rolling.finish(arena, tomorrow)


def being_closed(stored: dict[str, str]) -> str:
    """Return the latest day that is being closed, or "" if none is."""
    return stored.get("closing", "").partition("/")[0]


def believe_clock(arena: Arena) -> Calendar:
    """Move the arena to the clock's date at once, even if that is back in time."""
    with arena.database.write() as sql:
        while day := being_closed(facts.read(sql)):  # Some of its runs have ended already.
            _close(sql, day)
        stored, now = facts.read(sql), arena.clock()
        facts.put(sql, "watch", json.dumps(Watch(now)))
        if "closed" in stored:
            retiring.remember(sql, stored)
            yesterday = add_days(day_at(now, arena.settings.timezone), -1)
            facts.put(sql, "closed", min(stored["closed"], yesterday))
        return advance(arena)


def after_restore(sql: Connection, replaced: dict[str, str]) -> None:
    """Tell a restored backup what the arena that it replaces has given away since."""
    # Days have closed since the backup, so their runs must not go on while the clock is doubted.
    facts.put(sql, "watch", "null")
    retiring.remember(sql, replaced)


def settle_zone(arena: Arena) -> None:
    """Record a server's zone if one was set. Otherwise, and in a command, use the recorded one."""
    with arena.database.read() as sql:
        recorded = facts.read(sql).get("timezone")
    chosen = arena.settings.timezone.key
    if recorded and not (arena.is_serving and "timezone" in arena.settings.model_fields_set):
        arena.settings = arena.settings.model_copy(update={"timezone": ZoneInfo(recorded)})
    elif arena.is_serving and recorded != chosen:
        with arena.database.write() as sql:
            facts.put(sql, "timezone", chosen)


def _watch(arena: Arena, stored: dict[str, str]) -> Watch:
    if "watch" in stored:
        return Watch(*json.loads(stored["watch"]) or [arena.clock()])
    if "month_end" in stored:  # Schema 0001 kept the day, and no time.
        return Watch(start_of(stored["month_end"], arena.settings.timezone))
    return Watch.first(arena.clock())


def _work_out(arena: Arena, now: float, stored: dict[str, str]) -> Calendar:
    zone, watch = arena.settings.timezone, _watch(arena, stored).read(now)
    over = add_days(day_at(now - GRACE, zone), -1)
    closed = being_closed(stored) or stored.get("closed", over)
    if watch.believed:
        answered = min(stored.get("answered_through", ""), add_days(day_at(now, zone), -1))
        closed = max(closed, over, answered)
    elif watch.never_believed:  # No played day has closed yet, so going back gives nothing away.
        closed = min(closed, over)
    # After a change of clock or zone, the local date may be one that has already closed.
    today = max(day_at(watch.latest, zone), add_days(closed, 1))
    resets_at = start_of(add_days(today, 1), zone)
    closes_at = start_of(add_days(closed, 2), zone) + GRACE
    # Looking again each second picks up what another process has done.
    valid_until = min(moment for moment in (now + 1, resets_at, closes_at) if moment > now)
    return Calendar(today, closed, watch, resets_at, valid_until)


def _differs(known: Calendar, arena: Arena, stored: dict[str, str]) -> bool:
    """Say whether there is more to record than that time has passed."""
    was = stored["closed"], stored["month_end"], _watch(arena, stored).doubted_since
    is_restored = stored.get("watch") == "null"
    return is_restored or was != (known.closed, known.today, known.watch.doubted_since)


def _store(sql: Connection, known: Calendar, stored: dict[str, str]) -> Calendar:
    """Record the calendar, and return it with only those days closed whose runs have all ended."""
    facts.put(sql, "watch", json.dumps(known.watch))
    if known.closed != stored.get("closed"):
        known = known._replace(closed=_close(sql, known.closed))
    if known.today != stored.get("month_end"):
        months.turn_to(sql, known.today)
        facts.put(sql, "month_end", known.today)
        rolling.make_batch(sql, known.today)  # All that a small arena needs.
    if known.watch.believed:
        retiring.retire_spoiled(sql, known.today)
    else:
        retiring.remember(sql, {"month_end": known.today})
    return known


def _close(sql: Connection, day: str) -> str:
    """Do a batch of closing the days up to `day`, and return the latest day that is closed.

    A day is closed, and its answers open, only once all of its runs have ended.
    """
    closed = facts.read(sql).get("closed", "")
    begun, _, start = facts.take(sql, "closing").partition("/")

    def end_runs(first_id: int, last_id: int) -> None:
        for mode in MODES:
            open_runs.end(sql, mode, closed, day, first_id, last_id)

    if day > closed and (rest := batches.walk(sql, int(start) if begun == day else 0, end_runs)):
        facts.put(sql, "closing", f"{day}/{rest}")
        return closed
    facts.put(sql, "closed", day)
    return day
