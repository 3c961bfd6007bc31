"""The one error shape that every door reports."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Refusal(Exception):
    """A request that changed nothing. `message` gives the cause and what to do next."""

    def __init__(self, code: str, message: str, status: int = 400, **details: Any) -> None:
        super().__init__(code, message, status)
        self.code, self.message, self.status, self.details = code, message, status, details

    def __str__(self) -> str:
        return self.message

    def reply(self) -> dict[str, Any]:
        return {"ok": False, "error": self.code, "message": self.message, **self.details}


def try_later(code: str, message: str, status: int, seconds: float) -> Refusal:
    return Refusal(code, message, status, retry_after_ms=max(1, round(seconds * 1000)))


@contextmanager
def unless_unavailable() -> Iterator[None]:
    """Skip a write that a read can do without, when the disk is full or the database locked."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code not in ("storage_unavailable", "database_busy"):
            raise


def quoted(value: object, limit: int = 40) -> str:
    """Return a caller's value, shortened and escaped so that a message can repeat it."""
    text = repr(value)
    return text if len(text) <= limit else text[:limit] + "…"
