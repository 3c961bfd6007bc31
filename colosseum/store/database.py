"""Transactions on the arena's SQLite file, safe across threads and processes."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from colosseum.errors import Refusal, try_later
from colosseum.phrases import phrase
from colosseum.store.write_lock import LONGEST_POLL, WriteLock

PATIENCE = 4.0  # Seconds that a request waits for a lock before it is refused.
_LOCKED = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL}
_UNWRITABLE = {
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
}


def connect(path: Path) -> Connection:
    """Open an existing file. Transactions are explicit, and a commit survives a power cut."""
    sql = sqlite3.connect(
        f"{path.resolve().as_uri()}?mode=rw",
        uri=True,
        timeout=PATIENCE,
        isolation_level=None,
        check_same_thread=False,
    )
    sql.executescript(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216"
    )
    return sql


def scalar(sql: Connection, statement: str) -> Any:
    """Return the first value of a PRAGMA, or of a query on a table that has no model."""
    row = sql.execute(statement).fetchone()
    return row and row[0]


class Database:
    """One writing connection a process, so that its caches stay warm, and a pool of readers.

    Writers queue on a thread lock and a file lock, not on SQLite's busy handler, whose long
    sleeps ruin the slowest requests. The file lock also keeps a commit apart from another
    process's checkpoint, a race that SQLite before 3.51.3 can lose.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._readers: list[Connection] = []
        self._writer: tuple[Connection, WriteLock] | None = None
        self._thread_lock = threading.Lock()
        self._writing_thread: int | None = None
        self._last_write = 0.0

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Yield one consistent snapshot; inside `write`, that transaction."""
        if self.is_writing:
            yield self._open_writer()[0]
            return
        try:
            sql = self._take_reader()
            sql.execute("BEGIN")
            try:
                yield sql
            finally:
                sql.rollback()
                self._readers.append(sql)
        except sqlite3.OperationalError as error:
            raise _as_refusal(error) from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Yield a transaction, committed unless the block raises. A nested call joins the outer."""
        if self.is_writing:
            yield self._open_writer()[0]
            return
        with self._locked() as sql:
            # Before the first read: a deferred transaction cannot always become a write.
            sql.execute("BEGIN IMMEDIATE")
            with sql:
                yield sql

    @property
    def is_writing(self) -> bool:
        """Whether this thread is inside `write`."""
        return self._writing_thread == threading.get_ident()

    @contextmanager
    def _locked(self) -> Iterator[Connection]:
        """Yield the writing connection once no other thread or process is writing."""
        asked = time.monotonic()
        # Patience runs from the last write, as a long queue that keeps moving is not stuck.
        while not self._thread_lock.acquire(timeout=PATIENCE):
            if time.monotonic() > self._last_write + PATIENCE:
                raise _busy_refusal()
        try:
            sql, file_lock = self._open_writer()
            if not file_lock.acquire(max(asked, self._last_write) + PATIENCE):
                raise _busy_refusal()
            self._writing_thread = threading.get_ident()
            try:
                yield sql
            finally:
                self._writing_thread, self._last_write = None, time.monotonic()
                file_lock.release()
        except sqlite3.OperationalError as error:
            raise _as_refusal(error) from error
        finally:
            self._thread_lock.release()

    def shrink(self) -> None:
        """Give the file's free pages back to the disk, a few at a time."""
        while True:
            with self.write() as sql:
                before = scalar(sql, "PRAGMA freelist_count")
                for _ in range(min(before, 500)):  # Python steps this pragma only once a call.
                    sql.execute("PRAGMA incremental_vacuum(1)")
                if scalar(sql, "PRAGMA freelist_count") == before:
                    return
            with self._locked() as sql:  # The file is cut short only by a checkpoint.
                sql.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            self.give_way()

    def give_way(self) -> None:
        """Pause between the writes of a long job, so that those who wait all get in."""
        time.sleep(2 * LONGEST_POLL)

    def close(self) -> None:
        """Close every connection. Do so before a fork: neither they nor the lock may cross one."""
        while self._readers:
            self._readers.pop().close()
        if self._writer:
            self._writer[0].close()
            self._writer[1].close()
            self._writer = None

    def _take_reader(self) -> Connection:
        """Return an idle reading connection, or a new one."""
        try:
            return self._readers.pop()
        except IndexError:
            return connect(self.path)

    def _open_writer(self) -> tuple[Connection, WriteLock]:
        """Return the writing connection and its lock, opening them at first use."""
        if self._writer is None:
            self._writer = connect(self.path), WriteLock(self.path.parent)
        return self._writer


def _busy_refusal() -> Refusal:
    """Return the refusal for a database that stays locked."""
    message = phrase(
        "The database has been locked for too long. Nothing was changed; try again shortly."
    )
    return try_later("database_busy", message, 503, 2)


def _as_refusal(error: sqlite3.OperationalError) -> Exception:
    """Return a refusal if a lock or the disk is at fault, or else the error itself."""
    code = error.sqlite_errorcode & 0xFF  # The low byte is the primary result code.
    if code in _LOCKED:
        return _busy_refusal()
    if code in _UNWRITABLE:
        message = phrase(
            "The arena cannot use its disk (%(error)s). Nothing was changed; try again later.",
            error=str(error),
        )
        return try_later("storage_unavailable", message, 503, 30)
    return error
