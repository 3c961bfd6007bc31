"""A backup is one SQLite file: a snapshot of the database, plus a table with the secret."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from colosseum.errors import Refusal
from colosseum.store import integrity, rows, schema
from colosseum.store.database import connect
from colosseum.store.folder import Folder, move_durably, write_private


def write(folder: Folder, target: Path) -> None:
    """Safe while the arena is busy. `target` appears whole or not at all."""
    own = target.resolve().parent == folder.path
    if own and (target.name.startswith(folder.database.name) or target.name == folder.secret.name):
        raise Refusal("bad_backup", f"{target} is one of the arena's own files. Choose another.")
    if not target.parent.is_dir():
        raise Refusal("bad_backup", f"There is no folder {target.parent}. Make it first.")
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


def restore(source: Path, folder: Folder) -> Path | None:
    """Returns the folder that now holds what was replaced, if anything was."""
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "draft")
        secret = _unpack(source, draft)
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with folder.turn("start"), folder.occupy(alone=True):
            staged = Path(shutil.copy(draft, folder.path / "restoring"))
            kept = _set_aside(folder)
            write_private(folder.secret, secret)
            move_durably(staged, folder.database)
    return kept


def _unpack(source: Path, draft: Path) -> str:
    """Check a copy of the backup, turn it back into a database, and return its secret."""
    try:
        _copy(source, draft)
        with closing(connect(draft)) as sql:
            if problems := integrity.damage(sql):
                raise sqlite3.DatabaseError(problems[0])
            secret: bytes = rows.scalar(sql, "SELECT secret FROM backup_secret")
            sql.executescript("DROP TABLE backup_secret; PRAGMA journal_mode = WAL")
    except sqlite3.DatabaseError as error:
        message = f"{source} is not a whole backup ({error}). Nothing was changed."
        raise Refusal("bad_backup", message) from None
    schema.revision_of(source)
    return secret.decode()


def _set_aside(folder: Folder) -> Path | None:
    files = [*folder.path.glob(f"{folder.database.name}*"), *folder.path.glob(folder.secret.name)]
    if not files:
        return None
    kept = Path(tempfile.mkdtemp(dir=folder.path, prefix=time.strftime("replaced-%Y%m%d-%H%M%S-")))
    for file in files:
        file.rename(kept / file.name)
    return kept
