"""An open arena: its settings, database, secret and caches."""

import hashlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING

from cachetools import LRUCache

from colosseum.clock import Clock
from colosseum.config import Settings
from colosseum.errors import Refusal
from colosseum.services.limits import Limit
from colosseum.services.workshop import Workshop
from colosseum.store import backup, schema
from colosseum.store.database import Database
from colosseum.store.folder import Folder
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


def open_arena(settings: Settings, create: bool = False, clock: Clock = time.time) -> Arena:
    """Open the data folder and bring its database up to date."""
    folder = Folder(settings.data)
    try:
        if create:
            folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        else:
            folder.require_arena()
        with folder.turn("start"):
            folder.create()
            secret = folder.read_secret()
            _migrate(folder)
            occupancy = folder.occupy()
    except OSError as error:
        message = f"The data folder {folder.path} cannot be used: {error.strerror}."
        raise Refusal("bad_folder", message + " Check COLOSSEUM_DATA.") from error
    database = Database(folder.database)
    return Arena(settings, database, GroupCommit(database), secret, clock, occupancy)


def _migrate(folder: Folder) -> None:
    revision = schema.revision_of(folder.database)
    if revision == schema.revisions()[-1]:
        return
    with folder.occupy(alone=True):  # Never under the feet of an older server.
        if revision:
            backup.write(folder, folder.path / f"before-upgrade-from-{revision}.backup")
        schema.migrate(folder.database)
