"""Making a month's rankings in batches so brief that other writes hardly wait."""

import time
from sqlite3 import Connection

from colosseum.services.arena import Arena
from colosseum.services.ranking import months, standings
from colosseum.store import standings as stored

BATCH_SECONDS = 0.01
PLAYERS_A_STEP = 25  # A batch looks at the time after each step.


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
    if (month := months.unfinished(sql, last_day)) is None:
        return
    deadline, start = time.monotonic() + BATCH_SECONDS, month.next_player
    while start is not None:
        ids = stored.player_ids_from(sql, start, PLAYERS_A_STEP)
        if ids:
            standings.update_month(sql, month, ids[0], ids[-1])
        start = ids[-1] + 1 if len(ids) == PLAYERS_A_STEP else None
        if time.monotonic() > deadline:
            break
    further = month._replace(next_player=start)
    months.keep(sql, [further if each == month else each for each in months.kept(sql)])
