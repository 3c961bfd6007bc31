"""Opening a data folder as an arena."""

import time

from colosseum.clock import Clock
from colosseum.config import Settings
from colosseum.errors import Refusal
from colosseum.services.arena import Arena
from colosseum.store import backup, schema
from colosseum.store.database import Database
from colosseum.store.folder import Folder
from colosseum.store.group_commit import GroupCommit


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
