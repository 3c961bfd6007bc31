import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import OperationalError

from colosseum.config import Settings
from colosseum.services.admin.opening import open_arena
from colosseum.store import schema
from colosseum.store.models import Model
from tests.support.cli import colosseum
from tests.support.client import DAY, MONDAY, NOON
from tests.support.local import LocalArena

FIXTURES = Path(__file__).with_name("released")


def test_the_migrations_build_what_the_models_declare(folder):
    engine = create_engine(f"sqlite:///{folder / 'colosseum.db'}", poolclass=NullPool)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Model.metadata) == []


def test_the_database_is_in_wal_mode_and_commits_are_durable(arena):
    with arena.core.database.write() as sql:
        assert sql.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert sql.execute("PRAGMA synchronous").fetchone() == (2,)


def counts(path):
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'backup_*'"
    tables += " AND name NOT IN ('facts', 'sqlite_sequence', 'rungs')"
    with closing(sqlite3.connect(path)) as sql:
        return {
            t: sql.execute(f"SELECT count(*) FROM {t}").fetchone()[0]
            for (t,) in sql.execute(tables).fetchall()
        }


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("*.backup")), ids=lambda path: path.stem)
def test_data_of_every_released_schema_opens_whole(fixture, tmp_path):
    colosseum(tmp_path, "restore", fixture)
    colosseum(tmp_path, "verify")
    assert counts(tmp_path / "colosseum.db").items() >= counts(fixture).items()
    arena = LocalArena(tmp_path, now=NOON + DAY)
    assert arena.names(period="all") == ["Nova", "新星"]
    assert arena.get("/api/state", api_key="col_fixture").json()["ok"]
    runs = [f"/run/{n}" for (n,) in arena.sql("SELECT id FROM runs WHERE day = ?", MONDAY)]
    for path in (*runs[:5], f"/report/{MONDAY}", "/models", "/eval/1", "/arena", "/agent/Ada"):
        assert arena.get(path).is_success, path
    arena.close()


def test_this_schema_has_a_fixture_with_every_kind_of_row():
    assert all(counts(FIXTURES / f"{schema.revisions()[-1]}.backup").values())


@pytest.fixture
def next_version(tmp_path, monkeypatch):
    """Adds a migration that runs the given statements."""

    def add(*statements):
        head = schema.revisions()[-1]
        copy = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        body = "".join(f"    op.execute({statement!r})\n" for statement in statements)
        text = f"from alembic import op\nrevision, down_revision = '9999', '{head}'\n"
        (copy / "versions/9999_next.py").write_text(f"{text}def upgrade():\n{body}")
        monkeypatch.setattr(schema, "MIGRATIONS", copy)

    return add


def test_two_starts_at_once_migrate_once_after_a_backup(folder, next_version, monkeypatch):
    before = counts(folder / "colosseum.db")
    next_version("CREATE TABLE later (x)", "INSERT INTO later VALUES (1)")
    with ThreadPoolExecutor() as pool:
        for arena in list(pool.map(open_arena, [Settings(data=folder)] * 4)):
            with arena.database.read() as sql:
                assert sql.execute("SELECT * FROM later").fetchall() == [(1,)]
            arena.close()
    (backup,) = folder.glob("before-upgrade-*.backup")
    assert counts(backup) == before

    monkeypatch.undo()
    assert "newer Colosseum" in colosseum(folder, "verify", status=1).stderr
    colosseum(folder, "restore", backup)
    colosseum(folder, "verify")


def test_a_failed_migration_leaves_the_database_as_it_was(folder, next_version):
    before = counts(folder / "colosseum.db"), schema.revision_of(folder / "colosseum.db")
    next_version("DROP TABLE notes", "DELETE FROM puzzles", "this is not SQL")
    with pytest.raises(OperationalError):
        open_arena(Settings(data=folder))
    assert (counts(folder / "colosseum.db"), schema.revision_of(folder / "colosseum.db")) == before


def test_no_migration_runs_under_a_running_arena(arena, next_version):
    next_version("CREATE TABLE later (x)")
    assert "Stop it first" in colosseum(arena.folder, "verify", status=1).stderr


def test_a_database_without_its_secret_is_refused(folder):
    (folder / "secret").unlink()
    assert "secret is missing" in colosseum(folder, "verify", status=1).stderr
