"""Opening a data folder as an arena: making it, checking it and bringing it up to date."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO

from colosseum.clock import Clock
from colosseum.config import Settings
from colosseum.errors import Refusal
from colosseum.services.admin import pairing
from colosseum.services.arena import Arena
from colosseum.store import backup, integrity, schema, swap
from colosseum.store import secret as secrets
from colosseum.store.database import Database, connect
from colosseum.store.folder import Folder
from colosseum.store.group_commit import GroupCommit


def open_arena(settings: Settings, create: bool = False, clock: Clock = time.time) -> Arena:
    """Open the data folder and bring its database up to date."""
    folder = Folder(settings.data)
    if create:
        create_if_absent(folder, secrets.new())
    folder.require_arena()
    with _starting(folder):
        secret = _checked_secret(folder)
        _migrate(folder)
        with closing(connect(folder.database)) as sql:
            secrets.record_fingerprint(sql, secret)
        _make_shrinkable(folder)
        occupancy = folder.occupy()
    database = Database(folder.database)
    return Arena(settings, database, GroupCommit(database), secret, clock, occupancy)


def occupy_as_it_is(folder: Folder) -> IO[bytes]:
    """Check the arena and mark it as in use, without migrating it."""
    folder.require_arena()
    with _starting(folder):
        _checked_secret(folder)
        return folder.occupy()


def create_if_absent(folder: Folder, secret: bytes) -> None:
    """Make a new arena with this secret, unless the folder holds any part of one."""
    with _starting(folder):
        if folder.holds_arena():
            return
        # Not beside a server whose files were deleted: it would write into the new ones.
        with folder.occupy(alone=True), swap.staging(folder) as new:
            new.secret.write_bytes(secret)
            schema.migrate(new.database)
            with closing(connect(new.database)) as sql:
                secrets.record_fingerprint(sql, secret)
                # Only the main file moves, and closing would not report a failed checkpoint.
                sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        swap.finish(folder)


@contextmanager
def _starting(folder: Folder) -> Iterator[None]:
    """Take the turn to start, and finish what a crash left of a first start or a restore."""
    try:
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with folder.turn("start"):
            swap.finish(folder)
            yield
    except (OSError, *integrity.READ_ERRORS) as error:
        if integrity.is_damage(error):
            raise _lost_database(folder, f"is cut short or damaged ({error})") from error
        cause = getattr(error, "strerror", error)
        message = f"The data folder {folder.path} cannot be used: {cause}."
        raise Refusal("bad_folder", message + " Check COLOSSEUM_DATA and its disk.") from error


def _checked_secret(folder: Folder) -> bytes:
    """Return the secret, or refuse unless the database is there and the two belong together."""
    if not (folder.has_database() and schema.revision_of(folder.database)):
        raise _lost_database(folder, "is empty" if folder.database.exists() else "is missing")
    with closing(connect(folder.database)) as sql:
        sql.execute("BEGIN")
        integrity.require_full_length(sql, folder.database)
        secret = folder.read_secret()
        if not pairing.belong_together(sql, secret):
            cause = f"{folder.secret} is not the secret that this database was made with."
            raise Refusal("wrong_secret", f"{cause} {folder.way_back}")
    return secret


def _lost_database(folder: Folder, state: str) -> Refusal:
    return Refusal("bad_database", f"The database {folder.database} {state}. {folder.way_back}")


def _migrate(folder: Folder) -> None:
    revision = schema.revision_of(folder.database)
    if revision == schema.revisions()[-1]:
        return
    with folder.occupy(alone=True):  # Never under the feet of an older server.
        backup.write(folder, folder.path / f"before-upgrade-from-{revision}.backup")
        schema.migrate(folder.database)


def _make_shrinkable(folder: Folder) -> None:
    """Rewrite an older database once. While it is in use or short of room, that can wait."""
    if not schema.is_shrinkable(folder.database):
        with suppress(Refusal, *integrity.READ_ERRORS), folder.occupy(alone=True):
            schema.make_shrinkable(folder.database)
