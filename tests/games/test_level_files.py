"""Level files as they are found: other formats, encodings, captions and solutions."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from colosseum.games.sokoban import solutions
from colosseum.games.sokoban.distances import solve
from colosseum.games.sokoban.levels import read_levels
from colosseum.games.sokoban.leveltext import LevelText
from tests.support.cli import colosseum
from tests.support.levels import HALL, ROUTE, TINY

FILES = Path(__file__).parent / "level_files"
SLC = (FILES / "garden.slc").read_text()


def read(data):
    entries = read_levels(LevelText.decode(data if isinstance(data, bytes) else data.encode()))
    return [(each.title, each.author, each.problem or len(solve(each.level))) for each in entries]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gbk-title.txt", [("小院搬家", "张三", 1)]),
        ("garden.slc", [("Gate", "Ann Lee", 2)]),
        ("question-mark-goal.txt", [("Level 1", "", 2)]),
        ("empty-row-inside.sok", [("Chimney", "", 1), ("Porch", "", 2)]),
        ("header-as-title.xsb", [("shed-a", "", 1), ("shed-b", "", 2)]),
        ("title-touches-board-above.xsb", [("1", "", 1), ("2", "", 2)]),
        ("quoted-in-mail.txt", [("", "", 1)]),
        ("ornament-outside.xsb", [("", "", 1)]),
        ("author-after-board.sok", [("One", "Guest", 1), ("Two", "Editor", 2)]),
    ],
)
def test_files_in_the_wild(name, expected):
    assert read((FILES / name).read_bytes()) == expected


@pytest.mark.parametrize(
    "text",
    [
        "; A\n{0}-----\n; B\n{0}",
        "; A\n{0}-----\n#-#\n#*#\n#-#\n\n; B\n{0}",
        "; A\n\n{0}; B\n\n{0}",
        "; A\n;\n; A remark\n{0}\n; B\n;\n; Another\n{0}",
        "; Copyright 2001\n;-----\n; A\n{0}\n; B\n{0}",
        "; A\n$ *  .\n#####  $\n#@$.#\n#####\n\n; B\n{0}",
    ],
)
@pytest.mark.parametrize("quote", ["", ">", "> ", "> > "])
def test_headers_ornaments_and_quote_marks_change_no_level(text, quote):
    lines = text.format(TINY).splitlines(keepends=True)
    assert read("".join(quote + line for line in lines)) == [("A", "", 1), ("B", "", 1)]


def test_an_author_between_two_levels_goes_with_the_one_whose_heading_is_past():
    text = f"Author: Editor\n\nOne\n\n{TINY}\nAuthor: Guest\n\nTwo\n\n{TINY}"
    assert read(text) == [("One", "Guest", 1), ("Two", "Editor", 1)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_slc_in_any_encoding(encoding):
    text = SLC.replace("utf-8", encoding.removesuffix("-sig")).replace("Gate", "小院 &amp; 门")
    assert read(text.encode(encoding)) == [("小院 & 门", "Ann Lee", 2)]


def test_a_malformed_slc_level_is_reported_at_its_line():
    assert read(SLC.replace("$ .", "$x.")) == [
        ("Gate", "Ann Lee", "line 7: 'x' is not a board symbol")
    ]


def zipped():
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("tiny.xsb", "\n" + TINY)
    return out.getvalue()


NO_LEVEL_FILES = {
    "pdf": b"%PDF-1.4\n1 0 obj\n#$@.#\n\xe2\xe3",
    "zip": zipped(),
    "shell": "##########\n# $1 #\n# @see #\n#####\necho $#\n\n#\n#\n#\n\n###\n#\n###\n",
    "markdown": "# A\n\n## 1\n###\n* * *\n#### $5 ####\n####\n\n***\n#\n#\n",
    "html": "<html><p>#</p></html>",
    "cut short": SLC[:150],
    "entity": SLC.replace("<Soko", '<!DOCTYPE s [<!ENTITY a "aa">]><Soko').replace("Gate", "&a;"),
}


@pytest.mark.parametrize("kind", NO_LEVEL_FILES)
@pytest.mark.parametrize("command", [["solve"], ["levels", "import", "--name=x"]], ids=" ".join)
def test_what_is_no_level_file_gets_one_message(folder, command, kind):
    result = colosseum(folder, *command, "-", stdin=NO_LEVEL_FILES[kind], status=1)
    (message,) = result.output.splitlines()
    assert "not a level file" in message


@pytest.mark.parametrize("board", ["####\n#@ #\n####", "#####\n#@$.\n#####", "#####\n#@$x#\n#####"])
def test_a_file_of_one_malformed_level_is_still_a_level_file(folder, board):
    assert "invalid: line" in colosseum(folder, "solve", "-", stdin=board).stdout


def test_an_encoding_can_be_named(folder):
    data = f"; Süß\n{TINY}".encode("cp437")
    line = colosseum(folder, "solve", "-", "--json", "--encoding=cp437", stdin=data).stdout
    assert json.loads(line)["title"] == "Süß"
    for wrong in ("utf-8", "nonsense", "zip"):
        result = colosseum(folder, "solve", "-", "--encoding", wrong, stdin=data, status=1)
        assert "--encoding" in result.stderr


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (f"Solution: {ROUTE.upper()}", ROUTE),
        (f"Solution (113/56)\n{ROUTE[:50]}\n{ROUTE[50:]}\n2", ROUTE),
        ("; 8(d7\n; R7l)", ROUTE),
        (f"Solution/Pushes\nrl{ROUTE}\n\nSolution/Moves\n{ROUTE}", ROUTE),
        (f"Snapshot\n{ROUTE[:-1]}", None),
        (f"Solution: u{ROUTE}", None),  # It walks into a wall.
        ("Solution: 999999999(99999(rl))", None),
        ("Solution: 8(d7R7l", None),
    ],
)
def test_a_solution_counts_if_it_replays(notes, expected):
    (entry,) = read_levels(f"{HALL}{notes}\n")
    assert solutions.shortest(entry.level, entry.notes) == expected
