"""An open arena: its settings, database, secret and caches."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING

from cachetools import LRUCache

from colosseum.clock import Clock
from colosseum.config import Settings
from colosseum.services.limits import Limit
from colosseum.services.workshop import Workshop
from colosseum.store.database import Database
from colosseum.store.group_commit import GroupCommit

if TYPE_CHECKING:
    from colosseum.services.days import Calendar
    from colosseum.services.puzzles import Puzzle

PUZZLE_CACHE_BYTES = 48 * 2**20


@dataclass(eq=False)
class Arena:
    settings: Settings
    database: Database
    group_commit: GroupCommit
    secret: bytes = field(repr=False)
    clock: Clock
    occupancy: IO[bytes]
    workshop: Workshop = field(default_factory=Workshop)
    calendar: "Calendar | None" = None
    puzzles: "LRUCache[int, Puzzle]" = field(
        default_factory=lambda: LRUCache(PUZZLE_CACHE_BYTES, lambda puzzle: puzzle.memory)
    )
    puzzles_lock: threading.Lock = field(default_factory=threading.Lock)

    def sign(self, purpose: str, subject: object) -> str:
        """A value that only this installation can work out."""
        message = f"{purpose}/{subject}".encode()
        return hashlib.blake2b(message, key=self.secret[:64], digest_size=16).hexdigest()

    def close(self) -> None:
        self.workshop.close()
        self.database.close()
        self.occupancy.close()


@dataclass(slots=True)
class Caller:
    """Who is asking, and through which door."""

    arena: Arena
    base_url: str = ""
    key: str | None = None
    kind: str = "agent"
    # Counts against the caller's address, or raises. Local doors have no address and no limits.
    spend: Callable[[Limit], None] = lambda limit: None
