"""Making a month's rankings in batches so brief that other writes hardly wait."""

from functools import partial
from sqlite3 import Connection

from colosseum.services.arena import Arena
from colosseum.services.ranking import months, standings
from colosseum.store import batches


def finish(arena: Arena, last_day: str) -> None:
    """Return once the month that ends on that day is whole, or is not kept.

    One caller does the work while any others wait. Never call it in a write.
    """

    def is_done() -> bool | None:
        with arena.database.read() as sql:
            return None if months.unfinished(sql, last_day) else True

    def work() -> bool:
        while not is_done():
            with arena.database.write() as sql:
                make_batch(sql, last_day)
            arena.database.give_way()
        return True

    arena.jobs.once(f"month/{last_day}", is_done, work)


def make_batch(sql: Connection, last_day: str) -> None:
    """Make a little more of the month that ends on that day, and record how far it has come."""
    month = months.unfinished(sql, last_day)
    if month is None or month.next_player is None:
        return
    step = partial(standings.update_month, sql, month)
    further = month._replace(next_player=batches.walk(sql, month.next_player, step))
    months.keep(sql, [further if each == month else each for each in months.kept(sql)])
