import json
import subprocess

import pytest

from colosseum.services.runs import packs
from colosseum.store.database import Database
from tests.support.cli import colosseum
from tests.support.memory import peak_mb
from tests.support.server import BIN, environment

TINY = "#####\n#@$.#\n#####\n\n"
FILE = """\
; Crème brûlée
#####
#@$.#
#####

; Broken
#####
#@$ #
#####

; Stuck
######
#$@ .#
######

; Wide \x1b[31m
####################
#@ $              .#
####################
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_solve_reports_every_level_however_the_file_was_saved(tmp_path, encoding):
    data = FILE.replace("\n", "\r\n").encode(encoding)
    output = colosseum(tmp_path / "none", "solve", "-", "--json", stdin=data).stdout
    lines = [json.loads(line) for line in output.splitlines()]
    assert [line["status"] for line in lines] == ["solved", "invalid", "unsolvable", "solved"]
    assert [line["optimal_moves"] for line in lines] == [1, None, None, 16]
    assert (lines[0]["title"], lines[0]["solution"]) == ("Crème brûlée", "R")
    assert "line 7" in lines[1]["message"] and not (tmp_path / "none").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "shift_jis"])
def test_no_title_loses_a_level(tmp_path, encoding):
    data = "; 倉庫番 1 °\n#####\n#@$.#\n#####\n".encode(encoding)
    line = json.loads(colosseum(tmp_path, "solve", "-", "--json", stdin=data).stdout)
    assert line["status"] == "solved" and (encoding != "utf-8" or line["title"] == "倉庫番 1 °")


def test_a_title_is_escaped_for_a_terminal_that_cannot_show_it(tmp_path):
    ascii_only = environment(tmp_path) | {"PYTHONIOENCODING": "ascii"}
    command = [BIN / "colosseum", "solve", "-"]
    assert rb"Cr\xe8me" in subprocess.check_output(command, input=FILE.encode(), env=ascii_only)


def test_titles_do_not_steer_the_terminal(tmp_path):
    output = colosseum(tmp_path, "solve", "-", stdin=FILE).stdout
    assert "Wide [31m): optimum 16" in output and "\x1b" not in output


@pytest.mark.parametrize("data", [b"", b"hello\n", bytes(range(256))], ids=len)
def test_a_file_without_boards(tmp_path, data):
    assert "no Sokoban board" in colosseum(tmp_path, "solve", "-", stdin=data, status=1).stderr


def test_an_imported_pack_is_playable_and_keeps_its_numbers(arena, nova, tmp_path):
    (file := tmp_path / "My Pack.xsb").write_text(FILE)
    result = colosseum(arena.folder, "levels", "import", file)
    assert "2 imported" in result.stdout and "Skipped Level 2 (Broken): line 7" in result.stderr
    state = nova.state(mode="practice", pack="My Pack", level=4)
    assert [len(row) for row in state["grid"]] == [20] * 20
    assert nova.move("r" * 16)["status"] == "solved"
    assert nova.state(mode="practice", pack="my-pack", level=2)["error"] == "unknown_level"

    assert "already" in colosseum(arena.folder, "levels", "import", file, status=1).stderr
    assert "my-pack" in colosseum(arena.folder, "levels", "list").stdout
    colosseum(arena.folder, "levels", "remove", "my-pack")
    assert nova.state(mode="practice", pack="my-pack")["error"] == "unknown_pack"
    assert nova.state(run_id=state["run_id"])["status"] == "solved"


@pytest.mark.parametrize("command", [["solve"], ["levels", "import"]], ids=" ".join)
def test_the_largest_file_starts_in_little_memory(arena, tmp_path, command):
    (file := tmp_path / "many.xsb").write_text("; A😀\n" + TINY * (2**24 // len(TINY) - 1))
    with subprocess.Popen(
        [BIN / "colosseum", *command, file],
        env=environment(arena.folder),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        try:
            assert "Level 1 (A😀)" in process.stdout.readline().decode()
            assert peak_mb(process.pid) < 200  # Libraries take 120 of it, whatever the file.
        finally:
            process.kill()


def import_five(arena, monkeypatch, between_batches, status=0):
    monkeypatch.setattr(packs, "BATCH", 2)
    monkeypatch.setattr(Database, "give_way", lambda _: between_batches())
    colosseum(arena.folder, "levels", "import", "-", "--name=five", stdin=TINY * 5, status=status)


def interrupt_once():
    answers = [KeyboardInterrupt]

    def interrupt():
        if answers:
            raise answers.pop()

    return interrupt


def test_play_goes_on_during_an_import_and_the_pack_appears_whole(arena, nova, monkeypatch):
    seen = []

    def play():
        assert "run_id" in nova.state(mode="practice", tier=1, seed=f"s{len(seen)}")
        assert "five" not in colosseum(arena.folder, "levels", "list").stdout
        seen.append(nova.state(mode="practice", pack="five")["error"])

    import_five(arena, monkeypatch, play)
    assert seen == ["unknown_pack"] * 3
    assert arena.sql("SELECT number FROM pack_levels") == [(n,) for n in range(1, 6)]
    monkeypatch.undo()
    colosseum(arena.folder, "levels", "remove", "five")
    assert arena.sql("SELECT * FROM pack_levels") == []


def test_an_interrupted_import_leaves_no_level(arena, monkeypatch):
    import_five(arena, monkeypatch, interrupt_once(), status=1)
    assert arena.sql("SELECT * FROM pack_levels") == []


def test_what_a_killed_import_left_is_hidden_and_then_replaced(arena, nova, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(packs, "_sweep", lambda _: None)
        import_five(arena, killed, interrupt_once(), status=1)
    assert arena.sql("SELECT * FROM pack_levels")
    assert nova.state(mode="practice", pack="five")["error"] == "unknown_pack"
    colosseum(arena.folder, "levels", "import", "-", "--name=five", stdin=TINY)
    assert arena.sql("SELECT number FROM pack_levels") == [(1,)]
