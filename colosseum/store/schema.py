"""Bringing a database to this version's schema."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import OperationalError

from colosseum.errors import Refusal
from colosseum.store import integrity
from colosseum.store.database import connect, scalar

MIGRATIONS = Path(__file__).with_name("migrations")
OLDEST_SQLITE = (3, 35)
_INCREMENTAL = 2  # The auto_vacuum mode in which free pages can be given back to the disk.


def revisions() -> list[str]:
    """Return the schema's revisions, oldest first.

    They are read from the files' names, which spares a start the loading of Alembic.
    """
    return sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def revision_of(database: Path, called: Path | None = None) -> str | None:
    """Return the revision, or None if it is empty. Refuse one that this version cannot open."""
    _require_recent_sqlite()
    with closing(connect(database)) as sql:
        if not scalar(sql, "SELECT count(*) FROM sqlite_master"):
            return None
        revision = str(scalar(sql, "SELECT version_num FROM alembic_version"))
    if revision not in revisions():
        message = f"{called or database} was written by a newer Colosseum (schema {revision})."
        raise Refusal("newer_database", f"{message} Upgrade first.")
    return revision


def is_shrinkable(database: Path) -> bool:
    """Return whether the file can give free pages back to the disk."""
    with closing(connect(database)) as sql:
        return bool(scalar(sql, "PRAGMA auto_vacuum") == _INCREMENTAL)


def make_shrinkable(database: Path) -> None:
    """Rewrite the whole file in one transaction, so that it can give free pages back."""
    with closing(connect(database)) as sql:
        sql.executescript(f"PRAGMA auto_vacuum = {_INCREMENTAL}; VACUUM")


def _require_recent_sqlite() -> None:
    """Refuse an SQLite that is too old for the queries."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        message = f"Python here has SQLite {sqlite3.sqlite_version}; the arena needs 3.35 or newer."
        raise Refusal("old_sqlite", message)


def migrate(database: Path) -> None:
    """Apply every missing migration in one transaction."""
    _require_recent_sqlite()
    try:
        _upgrade(database)
    except OperationalError as error:
        if error.orig and not integrity.is_damage(error.orig):
            raise error.orig from None  # The disk's fault, which callers explain.
        raise


def _upgrade(database: Path) -> None:
    """Run Alembic on the file, up to the newest revision."""
    from alembic import command
    from alembic.config import Config

    engine = create_engine("sqlite://", creator=lambda: connect(database), poolclass=NullPool)
    with engine.connect() as connection:
        # This takes effect only on a file that has no pages yet.
        connection.exec_driver_sql(f"PRAGMA auto_vacuum = {_INCREMENTAL}")
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        # SQLite alters a table by copying and dropping it, and the drop must not cascade.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
        connection.commit()
