"""The data folder: its files, and the locks that processes hold on it."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from colosseum.errors import Refusal


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / "colosseum.db"

    @property
    def secret(self) -> Path:
        return self.path / "secret"

    @property
    def database_files(self) -> list[Path]:
        """The database and the files that SQLite keeps beside it."""
        endings = "", "-wal", "-shm", "-journal"
        return [self.path / f"{self.database.name}{ending}" for ending in endings]

    @property
    def staging(self) -> Path:
        """Where a new database and secret are made (see `swap`)."""
        return self.path / ".staging"

    @property
    def swapping(self) -> Path:
        """Where they wait once they are sure to go in (see `swap`)."""
        return self.path / "swapping"

    @property
    def way_back(self) -> str:
        """The advice that ends a refusal about a lost file."""
        return (
            "Put the right file back, or run `colosseum restore FILE` with a backup."
            f" To start afresh instead, move {self.database.name} and {self.secret.name}"
            f" out of {self.path}."
        )

    def owns(self, file: Path) -> bool:
        """Return whether the file is one of the arena's own."""
        file = file.resolve()
        named = *self.database_files, self.secret, self.staging, self.swapping
        is_lock = file.parent == self.path.resolve() and file.suffix == ".lock"
        return is_lock or any(file.is_relative_to(each.resolve()) for each in named)

    def holds_arena(self) -> bool:
        """Return whether any part of an arena is here. A link to an unmounted disk counts."""
        return any(map(os.path.lexists, (self.database, self.secret, self.swapping)))

    def has_database(self) -> bool:
        """Return whether the database exists and is not empty.

        Ask before connecting, as SQLite deletes the write-ahead log of an empty file.
        """
        return self.database.exists() and self.database.stat().st_size > 0

    def require_arena(self) -> None:
        """Refuse unless the folder holds an arena."""
        if not self.holds_arena():
            message = f"There is no arena in {self.path}. Set COLOSSEUM_DATA to its data folder."
            raise Refusal("no_arena", message + " `colosseum serve` makes a new one.")

    def read_secret(self) -> bytes:
        """Return the secret, or refuse if it is missing or empty."""
        secret = self.secret.read_bytes().strip() if self.secret.exists() else b""
        if not secret:
            raise Refusal("secret_missing", f"{self.secret} is missing or empty. {self.way_back}")
        return secret

    @contextmanager
    def turn(self, purpose: str) -> Iterator[None]:
        """Wait until no other process is doing the same."""
        with self._lock_file(purpose) as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def occupy(self, alone: bool = False) -> IO[bytes]:
        """Mark the folder as in use until the returned file is closed."""
        lock = self._lock_file("running")
        try:
            fcntl.flock(lock, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.close()
            cause = "is running. Stop it first" if alone else "is being restored or upgraded"
            raise Refusal("arena_in_use", f"The arena in {self.path} {cause}.") from None
        return lock

    def _lock_file(self, purpose: str) -> IO[bytes]:
        """Open the lock file for a purpose, making it if need be."""
        # Read-only, so that a lock file made by root still serves the arena's own user.
        descriptor = os.open(self.path / f"{purpose}.lock", os.O_CREAT | os.O_RDONLY, 0o644)
        return os.fdopen(descriptor, "rb")


@contextmanager
def scratch(path: Path) -> Iterator[Path]:
    """Yield an empty private folder. Its name is fixed, so what a crash left there is cleared."""
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(mode=0o700)
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


def move_durably(source: Path, target: Path) -> None:
    """Rename a file so that, after a crash, `target` is the old file or the whole new one."""
    sync(source)
    source.replace(target)
    sync(target.parent)


def sync(path: Path) -> None:
    """Wait until a file or folder is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
