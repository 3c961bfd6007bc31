"""Storage for the `limits` library in SQLite, so that counts hold across workers and restarts."""

import sqlite3
from typing import Any

from limits.storage import Storage
from sqlalchemy import bindparam, delete, literal, select

from colosseum.clock import Clock
from colosseum.store import rows
from colosseum.store.database import Database
from colosseum.store.models import RateCount
from colosseum.store.query import Query

STORAGE_URI = "colosseum://"
_PING = Query(select(literal(1)))
_DELETE_EXPIRED = Query(delete(RateCount).where(RateCount.expires_at <= bindparam("now")))


class RateCounts(Storage):
    STORAGE_SCHEME = ["colosseum"]  # noqa: RUF012 (the library declares it so)

    def __init__(self, uri: str, database: Database, clock: Clock, **options: Any) -> None:
        super().__init__(uri, **options)
        self.database, self.clock = database, clock

    @property
    def base_exceptions(self) -> type[Exception]:
        return sqlite3.Error

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        """Add to a key's count and return it. An expired count starts again from zero."""
        now = self.clock()
        with self.database.write() as sql:
            count, expires_at = self._window(key)
            if expires_at <= now:
                count, expires_at = 0, now + expiry
            new_count = max(0, count + amount)
            rows.replace(sql, RateCount, key=key, count=new_count, expires_at=expires_at)
        return count + amount

    def get(self, key: str) -> int:
        """Return a key's count, or 0 once it has expired."""
        count, expires_at = self._window(key)
        return count if expires_at > self.clock() else 0

    def get_expiry(self, key: str) -> float:
        """Return when a key's count expires."""
        return self._window(key)[1]

    def check(self) -> bool:
        """Return whether the database answers."""
        with self.database.read() as sql:
            return bool(_PING.one(sql))

    def reset(self) -> int:
        """Delete every count, and return how many there were."""
        with self.database.write() as sql:
            return rows.delete(sql, RateCount)

    def clear(self, key: str) -> None:
        """Delete a key's count."""
        with self.database.write() as sql:
            rows.delete(sql, RateCount, key=key)

    def _window(self, key: str) -> tuple[int, float]:
        """Return a key's stored count and expiry, or zeros."""
        with self.database.read() as sql:
            found = rows.find(sql, RateCount, key=key)
        return (found.count, found.expires_at) if found else (0, 0.0)


def forget_expired(sql: sqlite3.Connection, now: float) -> None:
    """Delete the counts that have expired."""
    _DELETE_EXPIRED.run(sql, now=now)
