import json

import pytest

from tests.support.cli import colosseum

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
