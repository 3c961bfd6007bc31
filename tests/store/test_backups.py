import itertools
import random
import re
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from colosseum.config import Settings
from colosseum.errors import Refusal
from colosseum.services.admin.opening import open_arena
from colosseum.services.admin.pairing import belong_together
from colosseum.store import backup, facts
from colosseum.store.folder import Folder
from tests.support.cli import colosseum
from tests.support.client import ROOT
from tests.support.faults import crashes, only_free
from tests.support.server import BIN, environment

RELEASED = Path(__file__).with_name("released") / "0001.backup"


def restore(file, folder, prepare=lambda sql, replaced: None):
    return backup.restore(file, Folder(folder), prepare, belong_together)


def contents(folder):
    """The secret and the players, as the next start finds them."""
    with closing(open_arena(Settings(data=folder))) as arena, arena.database.read() as sql:
        return arena.secret, sql.execute("SELECT id, key_hash FROM players").fetchall()


def zero_a_page(folder):
    with closing(sqlite3.connect(folder / "colosseum.db")) as sql:
        (page,) = sql.execute("SELECT rootpage FROM sqlite_master WHERE name = 'runs'").fetchone()
        (size,) = sql.execute("PRAGMA page_size").fetchone()
    with (folder / "colosseum.db").open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))


@pytest.fixture
def file(tmp_path):
    """A backup of another arena than `folder`."""
    restore(RELEASED, tmp_path / "other")
    colosseum(tmp_path / "other", "backup", tmp_path / "arena.backup")
    return tmp_path / "arena.backup"


def test_a_backup_is_a_file_that_sqlite_opens(file):
    with closing(sqlite3.connect(file)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert sql.execute("SELECT name FROM players WHERE id = 1").fetchall() == [("Nova",)]


def test_any_flipped_bit_or_lost_ending_is_refused(file, folder):
    whole, before = file.read_bytes(), contents(folder)
    named = [whole.index(text) for text in (b"the fixture's secret", b"Nova", b"checksum")]
    ends = [*range(100), *range(len(whole) - 40, len(whole))]
    flips = (
        whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :]
        for at in (*named, *ends, *random.Random(1).sample(range(len(whole)), 100))
    )
    for spoiled in itertools.chain(flips, (whole[:-cut] for cut in (1, 32, 33, 544))):
        file.write_bytes(spoiled)
        with pytest.raises(Refusal, match="not a whole backup"):
            restore(file, folder)
    assert contents(folder) == before


def test_a_changed_secret_in_a_backup_with_no_checksum_is_refused(folder, tmp_path):
    (file := tmp_path / "old").write_bytes(
        RELEASED.read_bytes().replace(b"fixture's", b"gixture's")
    )
    assert "does not belong" in colosseum(folder, "restore", file, status=1).stderr


def test_the_deployment_keeps_other_days_and_a_damaged_database_costs_none(folder, tmp_path):
    unit = (ROOT / "examples/deploy/colosseum-backup.service").read_text()
    (kept := tmp_path / "backups").mkdir()
    script = (
        re.search(r"ExecStart=/bin/sh -c '(.*)'", unit)[1].replace("$$", "$").replace("%%", "%")
    )
    script = script.replace("/opt/colosseum/bin", str(BIN))
    script = script.replace("/var/backups/colosseum", str(kept))

    def back_up(day):
        dated = script.replace("date ", f"date -d {day} ")
        return subprocess.run(dated, shell=True, env=environment(folder), capture_output=True)

    assert back_up("2027-01-04").returncode == back_up("2027-01-05").returncode == 0
    good = {each: each.read_bytes() for each in kept.iterdir()}
    zero_a_page(folder)
    failed = back_up("2027-02-04")
    assert failed.returncode == 1 and b"is damaged" in failed.stderr
    assert len(good) == 2 and {each: each.read_bytes() for each in kept.iterdir()} == good


def test_a_backup_to_a_full_disk_keeps_the_last_one(folder, small_disk):
    colosseum(folder, "backup", file := small_disk / "arena.backup")
    good = file.read_bytes()
    with only_free(small_disk, len(good) // 2):
        assert "could not be written" in colosseum(folder, "backup", file, status=1).stderr
    assert list(small_disk.iterdir()) == [file] and file.read_bytes() == good


def test_a_crash_during_a_backup_leaves_a_good_one_and_no_litter_after_the_next(folder, file):
    for step in itertools.count():
        if not crashes(lambda: backup.write(Folder(folder), file), file.parent, step):
            break
        restore(file, file.parent / "check")
    assert step > 5 and not list(file.parent.glob(".*"))


@pytest.mark.stress
def test_a_restore_is_all_or_nothing_however_little_room_there_is(folder, file, small_disk):
    old, new, outcomes = contents(folder), contents(file.parent / "other"), set()
    for free in range(0, file.stat().st_size + 65536, 4096):
        data = shutil.copytree(folder, small_disk / "data")
        with only_free(small_disk, free):
            try:
                restore(file, data)
                restored = True
            except Refusal as refusal:
                assert "could not take it" in refusal.message
                assert {f.name for f in data.iterdir() if f.is_dir()} == set()
                restored = False
        assert contents(data) == (new if restored else old)
        outcomes.add(restored)
        shutil.rmtree(data)
    assert outcomes == {True, False}


def test_a_restore_is_all_or_nothing_wherever_it_crashes(arena, nova, file, tmp_path):
    old, new, outcomes = contents(arena.folder), contents(file.parent / "other"), set()
    assert (arena.folder / "colosseum.db-wal").stat().st_size  # So each copy has a log to keep.
    for step in itertools.count():
        data = shutil.copytree(arena.folder, tmp_path / f"data{step}")
        if not crashes(lambda data=data: restore(file, data), data, step):
            break
        found = contents(data), [contents(kept) for kept in data.iterdir() if kept.is_dir()]
        assert found in ((old, []), (new, [old]))
        outcomes.add(found[0] == new)
    assert outcomes == {True, False}


def test_a_restore_leaves_the_secret_nowhere_but_in_its_file(folder, file, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "no such folder"))
    restore(file, folder)
    files = filter(Path.is_file, folder.rglob("*"))
    assert [f.name for f in files if b"the fixture's secret" in f.read_bytes()] == ["secret"]


def test_the_staged_database_is_prepared_with_the_facts_that_it_replaces(folder, file, tmp_path):
    seen = []

    def prepare(sql, replaced):
        seen.append(replaced.get("closed"))
        facts.put(sql, "prepared", "yes")

    restore(file, folder, prepare)
    with closing(sqlite3.connect(folder / "colosseum.db")) as sql:
        assert facts.read(sql)["prepared"] == "yes"
    (folder / "colosseum.db").write_bytes(b"not a database" * 99)
    restore(file, folder, prepare)
    restore(file, tmp_path / "empty", prepare)
    assert seen == ["2027-01-03", None, None]
