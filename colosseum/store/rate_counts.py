"""Storage for the `limits` library in SQLite, so that counts hold across workers and restarts."""

import sqlite3
from typing import Any

from limits.storage import Storage

from colosseum.clock import Clock
from colosseum.store import rows
from colosseum.store.database import Database

STORAGE_URI = "colosseum://"


class RateCounts(Storage):
    STORAGE_SCHEME = ["colosseum"]  # noqa: RUF012 (the library declares it so)

    def __init__(self, uri: str, database: Database, clock: Clock, **options: Any) -> None:
        super().__init__(uri, **options)
        self.database, self.clock = database, clock

    @property
    def base_exceptions(self) -> type[Exception]:
        return sqlite3.Error

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        now = self.clock()
        with self.database.write() as sql:
            count, expires_at = self._window(key)
            if expires_at <= now:
                count, expires_at = 0, now + expiry
            statement = "REPLACE INTO rate_counts (key, count, expires_at) VALUES (?, ?, ?)"
            sql.execute(statement, (key, max(0, count + amount), expires_at))
        return count + amount

    def get(self, key: str) -> int:
        count, expires_at = self._window(key)
        return count if expires_at > self.clock() else 0

    def get_expiry(self, key: str) -> float:
        return self._window(key)[1]

    def check(self) -> bool:
        with self.database.read() as sql:
            return bool(rows.scalar(sql, "SELECT 1"))

    def reset(self) -> int:
        with self.database.write() as sql:
            return sql.execute("DELETE FROM rate_counts").rowcount

    def clear(self, key: str) -> None:
        with self.database.write() as sql:
            sql.execute("DELETE FROM rate_counts WHERE key = ?", (key,))

    def _window(self, key: str) -> tuple[int, float]:
        with self.database.read() as sql:
            statement = "SELECT count, expires_at FROM rate_counts WHERE key = ?"
            return sql.execute(statement, (key,)).fetchone() or (0, 0.0)


def forget_expired(sql: sqlite3.Connection, now: float) -> None:
    sql.execute("DELETE FROM rate_counts WHERE expires_at <= ?", (now,))
