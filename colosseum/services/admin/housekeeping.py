"""What a server does between requests: note the time, make maps and boards ahead, and prune."""

import logging
import threading

from colosseum.services import days
from colosseum.services.arena import Arena
from colosseum.services.community import reports
from colosseum.services.evaluations import referee
from colosseum.services.runs import allowance, puzzles
from colosseum.store import rate_counts

INTERVAL = 60.0
FIRST_PAUSE = 3.0  # Leaves the processor to the first visitors.


def tidy(arena: Arena) -> None:
    calendar = days.catch_up(arena)
    puzzles.prepare(arena, calendar.today)
    days.prepare_months(arena, calendar)
    if calendar.watch.believed:
        with arena.database.write() as sql:
            rate_counts.forget_expired(sql, arena.clock())
        referee.finish_overdue(arena)
        allowance.prune(arena)
    for day in reports.days_with_reports(arena, limit=1):
        reports.figures(arena, day)


def keep_house(arena: Arena, stop: threading.Event) -> None:
    pause = FIRST_PAUSE
    while not stop.wait(pause):
        pause = INTERVAL
        try:
            tidy(arena)
        except Exception:
            logging.getLogger("colosseum").exception("Housekeeping failed, and will try again")
