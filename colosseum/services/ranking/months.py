"""Which stored ranking is today's 30-day board.

Making one takes too long for one transaction. So each board has two, which take turns: while one
is read, the other is made for tomorrow, a few players at a time. Results go to both meanwhile.
"""

import json
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import try_later
from colosseum.phrases import phrase
from colosseum.store import facts

PERIODS = ("month", "month2")


class Month(NamedTuple):
    """A 30-day ranking that is kept up to date."""

    period: str  # What its standings are stored under.
    last_day: str
    next_player: int | None = 0  # The id from which it has yet to be made, or None once whole.

    def is_made_for(self, player_id: int) -> bool:
        return self.next_player is None or player_id < self.next_player


def kept(sql: Connection) -> list[Month]:
    """Return today's month, and then tomorrow's if that has been begun."""
    stored = facts.read(sql)
    if "months" in stored:
        return [Month(*each) for each in json.loads(stored["months"])]
    # Schema 0001 had only one, and a new arena has none.
    return [Month(PERIODS[0], stored["month_end"], None)] if "month_end" in stored else []


def keep(sql: Connection, months: list[Month]) -> None:
    facts.put(sql, "months", json.dumps(months))


def unfinished(sql: Connection, last_day: str) -> Month | None:
    """Return the month that ends on that day, if it has been begun and is not yet whole."""
    found = (m for m in kept(sql) if m.last_day == last_day and m.next_player is not None)
    return next(found, None)


def todays_period(sql: Connection) -> str:
    """Return what today's 30-day standings are stored under, or refuse while they are not whole."""
    todays = next(iter(kept(sql)), None)
    if todays is None or todays.next_player is not None:
        message = phrase("Today's 30-day boards are being made. Try again shortly.")
        raise try_later("arena_busy", message, 503, 2)
    return todays.period


def turn_to(sql: Connection, today: str) -> None:
    """Make that day's month the only one kept. Unless it was made ahead, it is begun now."""
    months = kept(sql)
    period = months[0].period if months else PERIODS[0]  # The one that needs the fewest changes.
    keep(sql, [each for each in months if each.last_day == today] or [Month(period, today)])


def begin_next(sql: Connection, tomorrow: str) -> None:
    """Begin tomorrow's month, unless it is kept already."""
    months = kept(sql)
    if all(each.last_day != tomorrow for each in months):
        spare = next(period for period in PERIODS if period != months[0].period)
        keep(sql, [months[0], Month(spare, tomorrow)])
