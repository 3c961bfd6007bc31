"""The longest wait of real moves while a day turns and closes, and after days of downtime."""

import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from benchmarks import arenas
from colosseum.clock import add_days, start_of
from colosseum.config import Settings
from colosseum.services import days
from colosseum.services.admin.opening import open_arena
from colosseum.services.ranking import months
from tests.support.server import Server, wait_for

PAUSE = 0.02  # Seconds between one agent's win and the next agent's first request.
LEAD = 2  # Seconds of moves before each moment that is measured.
TIME_LIMIT = 300


def win(server: Server, key: str) -> Iterator[float]:
    """Open a run and solve it in one request. Yields the seconds that each of the two took."""
    state = server.get("/api/state", api_key=key)
    yield state.elapsed.total_seconds()
    [(layout,)] = server.sql(
        "SELECT layout FROM puzzles WHERE key = ?", f"daily/{state.json()['date']}"
    )
    move = server.post("/api/move", api_key=key, moves=json.loads(layout)["solution"].lower())
    yield move.elapsed.total_seconds()
    # A run that was opened just before midnight lapses.
    assert move.json().get("status") == "solved" or "lapsed" in move.text, move.text


def longest_wait(server: Server, keys: Iterator[str], until: Future[float]) -> float:
    """Let one agent after another win, and return the most seconds that a request took."""
    waits: list[float] = []
    while not (waits and until.done()):
        waits += win(server, next(keys))
        time.sleep(PAUSE)
    return max(waits)


def seconds_until(condition: Callable[[], object]) -> float:
    """Return how long after LEAD the condition held, once a further second has passed."""
    time.sleep(LEAD)
    began = time.perf_counter()
    wait_for(condition, TIME_LIMIT)
    seconds = time.perf_counter() - began
    time.sleep(1)
    return seconds


def fact(server: Server, name: str) -> str:
    return dict(server.sql("SELECT name, value FROM facts")).get(name, "")


def has_month(server: Server, day: str) -> bool:
    kept = (months.Month(*each) for each in json.loads(fact(server, "months") or "[]"))
    return any(month.last_day == day and month.next_player is None for month in kept)


def month_answers(server: Server, day: str) -> bool:
    with server.browser() as reader:
        board = reader.get("/api/daily/board?period=month", timeout=TIME_LIMIT)
    return board.json().get("date") == day


@contextmanager
def serving(folder: Path, now: float, keys: Iterator[str]) -> Iterator[Server]:
    with closing(Server(folder, now=now, rate_limits="off")) as server:
        list(win(server, next(keys)))  # A worker's first requests are slow at any time of day.
        yield server


def measure(folder: Path) -> dict[tuple[str, str], float]:
    """Return figures by name and unit, for a folder of `arenas.with_history`. Days pass in it."""
    arenas.with_idle_runs(folder)
    with closing(open_arena(Settings(data=folder))) as arena:
        calendar, zone = days.calendar(arena), arena.settings.timezone
    today, midnight = calendar.today, calendar.resets_at
    tomorrow, later = add_days(today, 1), add_days(today, 5)
    keys, figures = (f"key-{n}" for n in count(2)), {}

    def record(server: Server, when: str, until: str, condition: Callable[[], object]) -> None:
        with ThreadPoolExecutor(1) as beside:
            seconds = beside.submit(seconds_until, condition)
            figures[f"longest write {when}", "ms"] = longest_wait(server, keys, seconds) * 1000
        figures[f"  until {until}", "s"] = seconds.result()

    with serving(folder, midnight - days.MONTH_AHEAD, keys) as server:
        record(
            server,
            "in the last hour",
            "tomorrow's boards are made",
            lambda: has_month(server, tomorrow),
        )
        server.set_time(midnight - LEAD)
        record(
            server,
            "at midnight",
            "the 30-day board answers",
            lambda: month_answers(server, tomorrow),
        )
        server.set_time(midnight + days.GRACE - LEAD)
        record(
            server, "as the day closes", "it has closed", lambda: fact(server, "closed") == today
        )
    with serving(folder, start_of(later, zone) + 7200, keys) as server:
        record(
            server,
            "after four days down",
            "that 30-day board answers",
            lambda: month_answers(server, later),
        )
    return figures
