"""An open arena: its settings, database, secret and caches."""

import threading
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING

from cachetools import LRUCache

from colosseum.clock import Clock
from colosseum.config import Settings
from colosseum.services.calendar import Calendar
from colosseum.services.jobs import Jobs
from colosseum.services.puzzle import CACHE_BYTES, Puzzle
from colosseum.store import secret as secrets
from colosseum.store.database import Database
from colosseum.store.group_commit import GroupCommit
from colosseum.store.players import Player

if TYPE_CHECKING:
    from limits.strategies import RateLimiter


@dataclass
class LentKey:
    """A key for one run of an evaluation, for a program that a command has started."""

    player_id: int
    run_id: int
    used: bool = False


@dataclass(eq=False)
class Arena:
    settings: Settings
    database: Database
    group_commit: GroupCommit
    secret: bytes = field(repr=False)
    clock: Clock
    occupancy: IO[bytes]
    jobs: Jobs = field(init=False)
    limiter: "RateLimiter | None" = None
    is_serving: bool = False  # Only a server turns the day: a command's clock may differ.
    lent_keys: dict[str, LentKey] = field(default_factory=dict)
    calendar: Calendar | None = None
    puzzles: LRUCache[int, Puzzle] = field(
        default_factory=lambda: LRUCache(CACHE_BYTES, lambda puzzle: puzzle.memory)
    )
    puzzles_lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self.jobs = Jobs(self.settings.data)

    def sign(self, purpose: str, subject: object) -> str:
        """Return a value that only this installation can work out."""
        return secrets.sign(self.secret, purpose, subject)

    def close(self) -> None:
        self.jobs.close()
        self.database.close()
        self.occupancy.close()


@dataclass(slots=True)
class Caller:
    """Who is asking: their key and address, and where links should point."""

    arena: Arena
    base_url: str = ""
    key: str | None = None
    kind: str = "agent"
    address: str | None = None  # A local door has none, and no limits.
    player: Player | None = None  # Set once the key has been looked up.
    only_run: int | None = None  # With a lent key.
