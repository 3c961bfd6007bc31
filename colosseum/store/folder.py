"""The data folder: its files, and the locks that processes hold on it."""

import fcntl
import os
import secrets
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

    def require_arena(self) -> None:
        if not self.database.exists():
            message = f"There is no arena in {self.path}. Set COLOSSEUM_DATA to its data folder."
            raise Refusal("no_arena", message + " `colosseum serve` makes a new one.")

    def create(self) -> None:
        """Make whatever a first start lacks. The secret comes first: no database is without."""
        if not self.database.exists():
            if not self.secret.exists():
                write_private(self.secret, secrets.token_hex(32))
            self.database.touch(mode=0o600)

    def read_secret(self) -> bytes:
        secret = self.secret.read_bytes().strip() if self.secret.exists() else b""
        if not secret:
            message = f"{self.secret} is missing or empty. Put it back, or restore a backup."
            raise Refusal("secret_missing", message)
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
        # Read-only, so that a lock file made by root still serves the arena's own user.
        descriptor = os.open(self.path / f"{purpose}.lock", os.O_CREAT | os.O_RDONLY, 0o644)
        return os.fdopen(descriptor, "rb")


def write_private(path: Path, text: str) -> None:
    draft = path.with_name(path.name + ".draft")
    draft.touch(mode=0o600)
    draft.write_text(text)
    move_durably(draft, path)


def move_durably(source: Path, target: Path) -> None:
    """After a crash, `target` is the old file or the whole new one."""
    _sync(source)
    source.replace(target)
    _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
