"""The lock that lets one process write at a time."""

import fcntl
import os
import time
from pathlib import Path

LONGEST_POLL = 0.01  # Seconds.


class WriteLock:
    """A file lock with a deadline, which processes get in turn.

    Whoever is next holds a second lock meanwhile. Otherwise a busy worker would take the first
    again as soon as it let go, and keep another waiting for seconds.
    """

    def __init__(self, folder: Path) -> None:
        self._writing, self._next = (
            os.open(folder / name, os.O_CREAT | os.O_RDONLY, 0o644)
            for name in ("write.lock", "next.lock")
        )

    def acquire(self, deadline: float) -> bool:
        """Take the lock, and say whether that was done by the `time.monotonic` deadline."""
        if not _lock(self._next, deadline):
            return False
        try:
            return _lock(self._writing, deadline)
        finally:
            fcntl.flock(self._next, fcntl.LOCK_UN)

    def release(self) -> None:
        fcntl.flock(self._writing, fcntl.LOCK_UN)

    def close(self) -> None:
        os.close(self._writing)
        os.close(self._next)


def _lock(file: int, deadline: float) -> bool:
    """Poll for the lock, as flock has no timeout: at first about as often as a write can end."""
    pause = 0.0004
    while True:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            if time.monotonic() > deadline:
                return False
        time.sleep(pause)
        pause = min(pause * 1.1, LONGEST_POLL)
