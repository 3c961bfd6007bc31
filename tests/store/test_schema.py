from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from colosseum.store.models import db


def test_the_migrations_build_what_the_models_declare(arena):
    with arena.app.app_context(), db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), db.metadata) == []


def test_the_database_is_in_wal_mode_and_commits_are_durable(arena):
    with arena.core.database.write() as sql:
        assert sql.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert sql.execute("PRAGMA synchronous").fetchone() == (2,)
