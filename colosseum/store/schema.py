"""Bringing a database to this version's schema."""

import sqlite3
from contextlib import closing
from pathlib import Path

from colosseum.errors import Refusal
from colosseum.store import rows
from colosseum.store.database import connect

MIGRATIONS = Path(__file__).with_name("migrations")
OLDEST_SQLITE = (3, 35)


def revisions() -> list[str]:
    """Oldest first. Each file is named after its revision, which spares a start Alembic's load."""
    return sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def revision_of(database: Path) -> str | None:
    """None for an empty database. Refuses one that this version cannot open."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        message = f"Python here has SQLite {sqlite3.sqlite_version}; the arena needs 3.35 or newer."
        raise Refusal("old_sqlite", message)
    try:
        with closing(connect(database)) as sql:
            if not rows.scalar(sql, "SELECT count(*) FROM sqlite_master"):
                return None
            revision = str(rows.scalar(sql, "SELECT version_num FROM alembic_version"))
    except sqlite3.DatabaseError as error:
        message = f"{database} cannot be read as an arena's database: {error}."
        raise Refusal("bad_database", message) from error
    if revision not in revisions():
        message = f"{database} was written by a newer Colosseum (schema {revision}). Upgrade first."
        raise Refusal("newer_database", message)
    return revision


def migrate(database: Path) -> None:
    """Apply every missing migration in one transaction."""
    from alembic import command
    from alembic.config import Config
    from sqlalchemy import NullPool, create_engine

    engine = create_engine("sqlite://", creator=lambda: connect(database), poolclass=NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        # SQLite alters a table by copying and dropping it, and the drop must not cascade.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
        connection.commit()
