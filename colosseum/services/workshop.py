"""Where heavy jobs run: distance tables, animations and exports."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from colosseum.errors import Refusal, try_later
from colosseum.store.folder import Folder

T = TypeVar("T")
QUEUE_LENGTH = 16  # Per server worker: half of its threads, so the rest stay free for moves.


class Workshop:
    """Runs a job on the spot, which suits a command that serves nobody else."""

    def run(self, job: Callable[..., T], *arguments: Any) -> T:
        return job(*arguments)

    def close(self) -> None:
        pass


class BackgroundWorkshop(Workshop):
    """Runs jobs in a low-priority process, one at a time across all workers.

    In a request thread they would hold the interpreter lock against other players' moves, and
    several at once could each take hundreds of megabytes.
    """

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._places = threading.BoundedSemaphore(QUEUE_LENGTH)
        self._starting = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None

    def run(self, job: Callable[..., T], *arguments: Any) -> T:
        if not self._places.acquire(blocking=False):
            raise _busy()
        pool = self._running_pool()
        try:
            return pool.submit(_in_turn, self._folder, job, *arguments).result()
        except BrokenProcessPool as error:
            if self._pool is pool:
                self._pool = None
            raise _busy() from error
        finally:
            self._places.release()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def _running_pool(self) -> ProcessPoolExecutor:
        with self._starting:
            if self._pool is None:
                # Spawned, because a fork would copy the locks that other threads hold.
                context = multiprocessing.get_context("spawn")
                self._pool = ProcessPoolExecutor(1, context, _settle_in)
            return self._pool


def _busy() -> Refusal:
    return try_later("arena_busy", "The arena has too much to work out. Try again shortly.", 503, 2)


def _settle_in() -> None:
    os.nice(19)
    for number in (signal.SIGINT, signal.SIGTERM):  # The worker decides when its jobs are done.
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)


def _in_turn(folder: Folder, job: Callable[..., T], *arguments: Any) -> T:
    with folder.turn("workshop"):
        return job(*arguments)
