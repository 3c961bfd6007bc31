"""A backup is one SQLite file: a snapshot of the database, plus a table with the secret.

After the last page, where SQLite does not look, comes the SHA-256 of everything before it.
"""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from colosseum.errors import Refusal
from colosseum.store import facts, integrity, schema, swap
from colosseum.store.database import connect
from colosseum.store.folder import Folder, move_durably, scratch

_SMALLEST_PAGE = 512
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def write(folder: Folder, target: Path) -> None:
    """Replace `target` with a checked backup, or leave it be. Safe while the arena is busy."""
    if folder.owns(target):
        raise Refusal("bad_backup", f"{target} is one of the arena's own files. Choose another.")
    if not target.parent.is_dir():
        raise Refusal("bad_backup", f"There is no folder {target.parent}. Make it first.")
    with (
        folder.turn("backup"),
        _refusing_failure(f"{folder.database} is damaged", f"{target} could not be written"),
        scratch(target.with_name(f".{target.name}.draft")) as drafts,
    ):
        draft = drafts / "draft"
        _snapshot(folder, draft)
        _append_checksum(draft)
        _checked_secret(draft)
        move_durably(draft, target)


def restore(
    source: Path,
    folder: Folder,
    prepare: Callable[[Connection, dict[str, str]], None],
    belong_together: Callable[[Connection, bytes], bool],
) -> Path | None:
    """Replace the arena, all or nothing, and return the folder that holds what was replaced.

    `prepare` gets the staged database, in a transaction and not yet migrated, and the facts of
    the one that it replaces: none if that is missing or unreadable.
    """
    folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    with folder.turn("start"), folder.occupy(alone=True):
        swap.finish(folder)
        replaced_facts = _facts_of(folder)
        with (
            _refusing_failure(
                f"{source} is not a whole backup", f"{folder.path} could not take it"
            ),
            swap.staging(folder) as new,
        ):
            shutil.copyfile(source, new.database)
            secret = _checked_secret(new.database)
            schema.revision_of(new.database, called=source)
            new.secret.write_bytes(secret)
            with closing(connect(new.database)) as sql:
                if not belong_together(sql, secret):
                    raise sqlite3.DatabaseError("its secret does not belong to its data")
                sql.executescript("PRAGMA secure_delete = ON; BEGIN; DROP TABLE backup_secret")
                prepare(sql, replaced_facts)
                sql.commit()
                sql.execute("PRAGMA journal_mode = WAL").fetchall()
        return swap.finish(folder)


def _snapshot(folder: Folder, draft: Path) -> None:
    """Copy the database and its secret into `draft`.

    SQLite does the copying, as the file alone lacks what is still in the write-ahead log.
    """
    draft.touch(mode=0o600)
    with closing(connect(folder.database)) as original, closing(connect(draft)) as sql:
        original.backup(sql)
        sql.execute("PRAGMA journal_mode = DELETE")
        statement = "CREATE TABLE backup_secret AS SELECT ? AS secret, 'sha256' AS checksum"
        sql.execute(statement, (folder.read_secret(),))


def _append_checksum(file: Path) -> None:
    """End the file with the checksum of its contents."""
    checksum = _checksum(file, file.stat().st_size)
    with file.open("ab") as stream:
        stream.write(checksum)


def _checksum(file: Path, length: int) -> bytes:
    """Return the SHA-256 of the file's first `length` bytes."""
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while chunk := stream.read(min(2**20, length - stream.tell())):
            digest.update(chunk)
    return digest.digest()


def _checked_secret(file: Path) -> bytes:
    """Return the secret in a whole backup, or raise.

    The first backups had no checksum. A later one differs from them in both its length and its
    columns, so neither changed bits nor a lost ending can make it pass for one.
    """
    size = file.stat().st_size
    has_checksum = size % _SMALLEST_PAGE != 0
    if has_checksum and not _checksum_holds(file, size):
        raise sqlite3.DatabaseError("its checksum does not match")
    with closing(connect(file)) as sql:
        integrity.require_full_length(sql, file)
        if problems := integrity.damage(sql):
            raise sqlite3.DatabaseError(problems[0])
        match sql.execute("SELECT * FROM backup_secret").fetchall(), has_checksum:
            case ([(bytes(secret), "sha256")], True) | ([(bytes(secret),)], False):
                return secret
    raise sqlite3.DatabaseError("its checksum or its secret is missing")


def _checksum_holds(file: Path, size: int) -> bool:
    """Return whether the file ends with the checksum of the rest of it."""
    length = max(0, size - _CHECKSUM_BYTES)
    with file.open("rb") as stream:
        return os.pread(stream.fileno(), _CHECKSUM_BYTES, length) == _checksum(file, length)


def _facts_of(folder: Folder) -> dict[str, str]:
    """Return the facts of the folder's database, or none if it is missing or unreadable."""
    if folder.has_database():
        with suppress(*integrity.READ_ERRORS), closing(connect(folder.database)) as sql:
            return facts.read(sql)
    return {}


@contextmanager
def _refusing_failure(bad_data: str, bad_disk: str) -> Iterator[None]:
    """Turn a failure into a refusal that blames either the data or the disk."""
    try:
        yield
    except (OSError, *integrity.READ_ERRORS) as error:
        what = bad_data if integrity.is_damage(error) else bad_disk
        cause = getattr(error, "strerror", error)
        raise Refusal("bad_backup", f"{what} ({cause}). Nothing was changed.") from error
