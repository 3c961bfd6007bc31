"""Where heavy jobs run: maps, distance tables, animations and exports."""

import multiprocessing
import os
import pickle
import signal
import threading
from bisect import bisect
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from colosseum.errors import Refusal, try_later
from colosseum.phrases import phrase
from colosseum.services.places import Places
from colosseum.store import locks

T = TypeVar("T")
MOST_WAITING = 208  # Per server worker: a class at once, with threads left over for moves.
MOST_WORKING = 32  # More would only slow whichever thread holds the database's write lock.
SLOW = 2.0  # Seconds. A request need not wait out a job of this size.
LANES = (0.005, 0.1, 1.0, SLOW)  # The seconds at which each begins. Smaller jobs run on the spot.


class Jobs:
    """Runs a job on the spot, which suits a command that serves nobody else."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def run(self, seconds: float, job: Callable[..., T], *arguments: Any) -> T:
        """Return the job's result. `seconds` is about how long it takes."""
        return job(*arguments)

    def once(self, name: str, find: Callable[[], T | None], make: Callable[[], T]) -> T:
        """Return what `find` finds. Otherwise one caller makes it, while any others wait."""
        if (found := find()) is None:
            with self.turn(name):
                if (found := find()) is None:
                    return make()
        return found

    @contextmanager
    def turn(self, name: str) -> Iterator[None]:
        """Wait until nobody in any worker holds `name`, leaving other requests room to work."""
        with self._waiting(), locks.named(self._folder, name):
            yield

    def request(self, answer: Callable[..., T], *arguments: Any) -> T:
        """Answer a request once few enough others are at work. One that waits for a job is not."""
        return answer(*arguments)

    def slowly(
        self, name: str, work: Callable[[], T], seconds: float, on_start: Callable[[], None]
    ) -> T:
        """Return what long work gives, or raise TimeoutError after `seconds` and let it go on.

        Asking again by the same name joins it. `on_start` may refuse to let it begin.
        """
        on_start()
        return work()

    def ahead(self, work: Callable[[], object]) -> None:
        """Start on something that a later request will need, if that can be done meanwhile."""

    def close(self) -> None:
        pass

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        yield


class BackgroundJobs(Jobs):
    """Runs jobs in low-priority processes, in lanes by size: one job a lane across all workers.

    In a request thread they would hold the interpreter lock against other players' moves, and
    several at once could each take hundreds of megabytes.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._lock = threading.Lock()
        self._waiting_threads: set[int] = set()
        self._working_threads: set[int] = set()
        self._places = Places(MOST_WORKING)
        self._pools: dict[int, ProcessPoolExecutor] = {}
        self._slow: dict[str, Future[Any]] = {}
        self._slow_threads = ThreadPoolExecutor(1)
        self._ahead = ThreadPoolExecutor(8)
        self._under_way: dict[bytes, Future[Any]] = {}

    def run(self, seconds: float, job: Callable[..., T], *arguments: Any) -> T:
        if not (lane := bisect(LANES, seconds)):
            return job(*arguments)
        work = pickle.dumps((job, arguments))
        try:
            with self._waiting():
                result: T = self._start_or_join(lane, work).result()
        except BrokenProcessPool as error:
            self._pools.pop(lane, None)
            raise _busy() from error
        return result

    def request(self, answer: Callable[..., T], *arguments: Any) -> T:
        self._places.take()
        self._working_threads.add(thread := threading.get_ident())
        try:
            return answer(*arguments)
        finally:
            self._working_threads.remove(thread)
            self._places.give_back()

    def slowly(
        self, name: str, work: Callable[[], T], seconds: float, on_start: Callable[[], None]
    ) -> T:
        if (future := self._slow.get(name)) is None:
            if len(self._slow) >= MOST_WAITING:
                raise _busy()
            on_start()
            self._slow[name] = future = self._slow_threads.submit(work)
            future.add_done_callback(lambda _: self._slow.pop(name, None))
        with self._waiting():
            result: T = future.result(seconds)
        return result

    def ahead(self, work: Callable[[], object]) -> None:
        self._ahead.submit(work)  # If it fails, that request does it again and reports why.

    def close(self) -> None:
        for threads in (self._slow_threads, self._ahead):
            threads.shutdown(cancel_futures=True)
        while self._pools:
            self._pools.popitem()[1].shutdown(cancel_futures=True)

    def _start_or_join(self, lane: int, work: bytes) -> Future[Any]:
        with self._lock:
            if future := self._under_way.get(work):
                return future
            if lane not in self._pools:
                # Spawned, because a fork would copy the locks that other threads hold.
                context = multiprocessing.get_context("spawn")
                self._pools[lane] = ProcessPoolExecutor(1, context, _settle_in, (lane,))
            future = self._pools[lane].submit(_in_turn, self._folder, lane, work)
            self._under_way[work] = future
        future.add_done_callback(lambda _: self._under_way.pop(work))
        return future

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        """Hold one of the places for waiting threads. A nested call keeps the place it has."""
        thread = threading.get_ident()
        if thread in self._waiting_threads:
            yield
            return
        if len(self._waiting_threads) >= MOST_WAITING:
            raise _busy()
        self._waiting_threads.add(thread)
        if was_working := thread in self._working_threads:
            self._places.give_back()
        try:
            yield
        finally:
            if was_working:
                self._places.take()
            self._waiting_threads.remove(thread)


def _busy() -> Refusal:
    message = phrase("The arena has too much to work out. Try again shortly.")
    return try_later("arena_busy", message, 503, 2)


def _settle_in(lane: int) -> None:
    os.nice(10 if lane == 1 else 19)
    for number in (signal.SIGINT, signal.SIGTERM):  # The worker decides when its jobs are done.
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)


def _in_turn(folder: Path, lane: int, work: bytes) -> Any:
    job, arguments = pickle.loads(work)
    with locks.named(folder, f"lane/{lane}"):
        return job(*arguments)
