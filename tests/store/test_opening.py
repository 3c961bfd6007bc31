import itertools
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from colosseum.config import Settings
from colosseum.errors import Refusal
from colosseum.services.admin.opening import open_arena
from colosseum.store import schema
from colosseum.store import secret as secrets
from tests.support.cli import colosseum
from tests.support.faults import crashes, only_free

RELEASED = Path(__file__).with_name("released") / "0001.backup"
NO_KEYS = "UPDATE players SET kind = 'agent' WHERE kind = 'eval'"
NO_MAPS = "UPDATE puzzles SET key = 'x' || key"


def start(folder):
    open_arena(Settings(data=folder), create=True).close()


def query(folder, statement):
    with closing(sqlite3.connect(folder / "colosseum.db")) as sql, sql:
        return sql.execute(statement).fetchall()


def pair(folder):
    return [f.exists() and f.read_bytes() for f in (folder / "colosseum.db", folder / "secret")]


@pytest.fixture
def released(tmp_path):
    colosseum(tmp_path / "released", "restore", RELEASED)
    return tmp_path / "released"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda db: db.unlink(), "is missing"),
        (lambda db: os.truncate(db, 0), "is empty"),
        (lambda db: os.truncate(db, 50), "cut short"),
        (lambda db: os.truncate(db, 8192), "cut short"),
        (lambda db: os.truncate(db, db.stat().st_size - 1), "cut short"),
        (lambda db: db.with_name("secret").write_text("x"), "not the secret"),
        (lambda db: db.with_name("secret").write_bytes(secrets.new()), "not the secret"),
    ],
)
def test_half_an_arena_is_refused_and_the_ways_out_work(folder, tmp_path, spoil, cause):
    colosseum(folder, "backup", file := tmp_path / "arena.backup")
    spoil(folder / "colosseum.db")
    before = pair(folder), file.read_bytes()
    for command in (["serve", "--port=0"], ["eval", "--bot=random"], ["audit"], ["backup", file]):
        message = colosseum(folder, *command, status=1).stderr
        assert cause in message and "colosseum restore" in message and "afresh" in message
    assert (pair(folder), file.read_bytes()) == before

    afresh = shutil.copytree(folder, tmp_path / "afresh")
    for name in ("colosseum.db", "secret"):
        (afresh / name).unlink(missing_ok=True)
    start(afresh)
    colosseum(folder, "restore", file)
    start(folder)


@pytest.mark.parametrize("size", [0, 65536])
def test_a_database_cut_short_beside_its_log_is_refused(folder, tmp_path, size):
    query(folder, "CREATE TABLE ballast AS SELECT zeroblob(500000)")
    with closing(sqlite3.connect(folder / "colosseum.db", isolation_level=None)) as sql:
        sql.execute("CREATE TABLE logged (x)")
        crashed = shutil.copytree(folder, tmp_path / "crashed")
    os.truncate(crashed / "colosseum.db", size)
    for _ in range(2):
        with pytest.raises(Refusal, match=r"is empty|cut short"):
            start(crashed)
    assert (crashed / "colosseum.db-wal").stat().st_size


@pytest.mark.stress
def test_a_first_start_can_crash_anywhere(folder, tmp_path):
    for step in itertools.count():
        data = tmp_path / f"first{step}"
        if not crashes(lambda data=data: start(data), data, step):
            break
        start(data)
        assert not any(map(Path.is_dir, data.iterdir()))
    assert step > 10


def test_a_first_start_on_a_full_disk_works_once_there_is_room(small_disk):
    for free in range(0, 160_000, 32768):
        with only_free(small_disk, free), pytest.raises(Refusal, match="disk"):
            start(small_disk / "data")
    start(small_disk / "data")


@pytest.mark.parametrize("without", [NO_KEYS, NO_MAPS], ids=["by a map", "by a key"])
def test_a_database_with_no_fingerprint_adopts_only_the_secret_that_made_it(released, without):
    query(released, without)
    right = (released / "secret").read_bytes()
    (released / "secret").write_bytes(secrets.new())
    assert "not the secret" in colosseum(released, "audit", status=1).stderr
    assert not list(released.glob("before-upgrade*"))
    (released / "secret").write_bytes(right + b"\r\n")
    start(released)
    assert (secrets.fingerprint(right),) in query(released, "SELECT value FROM facts")


def test_with_no_evidence_only_a_generated_secret_is_adopted_and_only_once(released):
    query(released, NO_KEYS)
    query(released, NO_MAPS)
    for secret, status in ((b"x", 1), (secrets.new(), 0), (secrets.new(), 1)):
        (released / "secret").write_bytes(secret)
        colosseum(released, "audit", status=status)


def test_a_damaged_database_is_not_upgraded_and_the_earlier_backup_stays(released, monkeypatch):
    (earlier := released / "before-upgrade-from-0001.backup").write_bytes(b"earlier")
    monkeypatch.setattr(schema, "revisions", lambda: ["0001", "9999"])
    query(released, "DELETE FROM players WHERE id = 1")
    assert "is damaged" in colosseum(released, "audit", status=1).stderr
    assert earlier.read_bytes() == b"earlier"


def test_new_and_older_databases_can_give_space_back(folder, released):
    assert query(released, "PRAGMA auto_vacuum") == [(0,)]
    start(released)
    for each in (folder, released):
        assert query(each, "SELECT * FROM pragma_auto_vacuum, pragma_journal_mode") == [(2, "wal")]


def test_the_rewrite_waits_for_room(folder, small_disk):
    with closing(sqlite3.connect(folder / "colosseum.db")) as sql:
        sql.executescript("PRAGMA auto_vacuum = NONE; VACUUM")
        before = list(sql.iterdump())
    data = shutil.copytree(folder, small_disk / "data")
    with only_free(small_disk, 65536):
        start(data)
        query(data, "UPDATE facts SET value = value")
    assert query(data, "PRAGMA auto_vacuum") == [(0,)]
    start(data)
    assert query(data, "PRAGMA auto_vacuum") == [(2,)]
    with closing(sqlite3.connect(data / "colosseum.db")) as sql:
        assert list(sql.iterdump()) == before
