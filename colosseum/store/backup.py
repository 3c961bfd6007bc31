"""A backup is one SQLite file: a snapshot of the database, plus a table with the secret."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from colosseum.store.database import connect
from colosseum.store.folder import Folder, move_durably


def write(folder: Folder, target: Path) -> None:
    """Safe while the arena is busy. `target` appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
        draft = Path(scratch, "draft")
        _copy(folder.database, draft)
        with closing(connect(draft)) as sql:
            sql.execute("PRAGMA journal_mode = DELETE")
            sql.execute("CREATE TABLE backup_secret AS SELECT ? AS secret", (folder.read_secret(),))
        move_durably(draft, target)


def _copy(source: Path, target: Path) -> None:
    """Through SQLite: copying the file would miss what is still in the write-ahead log."""
    target.touch(mode=0o600)
    with closing(connect(source)) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy)
