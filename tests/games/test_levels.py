import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colosseum.games.sokoban.distances import solve
from colosseum.games.sokoban.levels import read_levels
from colosseum.games.sokoban.leveltext import EXCERPT, LevelText
from tests.games.reference import shared_levels

BOARD = "####\n#  ####\n#@$ . #\n# *   #\n#######"
GRID = ["#######", "#######", "#..####", "#PB.G.#", "#.*...#", "#######", "#######"]


def only(text):
    (entry,) = read_levels(text)
    return entry


def grid(entry):
    assert entry.problem is None
    return entry.level.grid(entry.level.start, player_on_node="+")


@pytest.mark.parametrize(
    "text",
    [
        BOARD,
        BOARD.replace(" ", "-"),
        BOARD.replace(" ", "_"),
        BOARD.replace(" ", "\N{NO-BREAK SPACE}"),
        BOARD.translate(str.maketrans("@$*", "pbB")),
        BOARD.replace("\n", "\r\n"),
        BOARD.replace("\n", "\r"),
        BOARD.replace("\n", "  \t\n"),
        BOARD.replace("\n", " ; a remark\n"),
        "   " + BOARD.replace("\n", "\n   "),
        "\t" + BOARD.replace("\n", "\n\t"),
        "--" + BOARD.replace("\n", "---\n--"),
        "4#\n#2-4#\n#@$-.-#\n#-*3-#\n7#",
        "4#|#2-4#|#@$-.-#|#-*3-#|7#",
        "2(2#)|#2-2(2(#))|\n#@$-.-#|#-*3-#|7#|",
        f"##########\n# My set #\n##########\n\n# Level 1\n{BOARD}\n-------\n\n* * *\n",
        f"## 1\n{BOARD}\n# The end #",
        f"Comment:\n{BOARD}\nComment-End:\n{BOARD}\nSolution\n2R\n",
    ],
)
def test_every_way_of_writing_a_board_reads_the_same(text):
    assert grid(only(text)) == GRID


@pytest.mark.parametrize("row", ["#+$ #", "#Pb #"])
def test_a_player_may_start_on_a_goal(row):
    assert grid(only(f"#####\n{row}\n#####"))[2] == "#+B.#"


def test_a_tall_board_is_centred_in_its_square():
    assert grid(only("3#|#@#|#$#|#.#|3#")) == ["#####", "##P##", "##B##", "##G##", "#####"]


def test_what_is_out_of_reach_and_only_decoration_becomes_wall():
    entry = only("*#######\n #@$.#*#\n ##### #\n     ###")
    assert "".join(grid(entry)).replace("#", "") == "PBG"
    assert solve(entry.level) == "R"


def test_a_walled_off_goal_makes_a_level_unsolvable():
    assert solve(only("#######\n#@$ #.#\n#######").level) is None


@pytest.mark.parametrize(
    "layout",
    [
        "; {title}\n{board}\n\n",
        "; {title}\n{board}\n",
        "; {title}\n\n{board}\n\n",
        "{title}\n{board}\nSolution:\nrRR\n\n",
        "{title}\n\n{board}\n\nSolution (3 moves)\nrRR\n\n",
        "# {title}\n{board}\nlurdLURD\n\n",
        "{board}\n; {title}\n\n",
        "{board}\nTitle: {title}\n\n",
        "{board}\nTitle: {title}\n",
        "{board}\n\nTitle: {title}\n\n",
        "Title: {title}\n{board}\n\n",
        "Title: {title}\n\n{board}\n\n",
        "; 7\n{board}\nTitle: {title}\nComment:\nTitle: no\n\nnor this\nComment-End:\n\n",
        "{title}\n{board}\nComment: one line\nDate: 2001\n\n",
    ],
)
def test_titles_go_with_their_own_boards(layout):
    titles = ["Café é", "Dull", "第三关"]
    text = "".join(layout.format(title=title, board=BOARD) for title in titles)
    assert [entry.title for entry in read_levels(text)] == titles


def test_a_file_header_names_the_author_but_not_the_first_level():
    text = f"Title: Set\nAuthor: Zoë\n\n; 1\n'Start'\n\n{BOARD}\n\n; 2\n{BOARD}\nAuthor: Ann\n"
    credits = [(entry.title, entry.author) for entry in read_levels(text)]
    assert credits == [("1 'Start'", "Zoë"), ("2", "Ann")]


@pytest.mark.parametrize(
    ("board", "line", "cause"),
    [
        ("#####\n# $.#\n#####", 7, "no player"),
        ("#####\n#@$.#\n#@  #\n#####", 9, "more than one player"),
        ("######\n#@$$.#\n######", 7, "blocks (2) and goals (1)"),
        ("####\n#@ #\n####", 7, "no block"),
        ("#####\n#@$.#\n#   \n#####", 9, "wall is open"),
        ("#####\n#@$.#\n## ##", 9, "wall is open"),
        ("#####\n#@$ # .\n#####", 8, "outside the wall"),
        ("######\n#@$.x#\n######", 8, "'x' is not a board symbol"),
        ("########\n#@$.   #\n# oops #\n########", 9, "'o' is not a board symbol"),
        ("#####\n#@$.#\n#\t#\n#####", 9, r"'\t' is not a board symbol"),
        ("5#|#@$.#|5(#", 7, "never closed"),
        ("5#|#@$.#)|5#", 7, "never opened"),
        ("5#|#@$.#|5#3", 7, "nothing to repeat"),
    ],
)
def test_a_malformed_level_is_reported_and_the_rest_go_on(board, line, cause):
    first, bad, last = read_levels(f"{BOARD}\n\n{board}\n\n{BOARD}")
    assert (bad.number, bad.line, bad.level, bad.too_large) == (2, 7, None, False)
    assert bad.problem.startswith(f"line {line}: ")
    assert cause in bad.problem
    assert (last.number, grid(first), grid(last)) == (3, GRID, GRID)


@pytest.mark.parametrize(
    "board",
    [
        "51#|#@$.46-#|51#",
        "5#|#@$.#|48(#3-#|)5#",
        "999999999999#",
        "9" * 5000 + "#",
        "99(" * 2000 + "#" + ")" * 2000,
    ],
    ids=["wide", "tall", "long run", "long count", "nested groups"],
)
def test_an_oversized_board_is_refused_without_being_expanded(board):
    huge, last = read_levels(f"{board}\n\n{BOARD}")
    assert huge.too_large
    assert "50 cells a side" in huge.problem
    assert grid(last) == GRID


def test_fifty_cells_a_side_are_allowed():
    assert only("50#|#@$.45-#|47(#48-#|)50#").level.size == 50


@pytest.mark.parametrize("text", ["", "\n\n", "Dear Bob,\nsee issue #12.", "; #@$.#"])
def test_text_without_boards_has_no_levels(text):
    assert list(read_levels(text)) == []


SCRAPS = [*"#@+$*.-_ pPbB()|;\n\r\t09x²", "\n\n", "Title:", "Comment:", "Comment-End:", BOARD]
scraps = st.lists(st.sampled_from(SCRAPS) | st.text(max_size=2), max_size=30).map("".join)


@settings(derandomize=True, deadline=None, max_examples=500, database=None)
@given(scraps, st.integers(0, len(BOARD)), st.sampled_from(SCRAPS))
def test_any_text_gives_sound_levels_or_problems(noise, cut, typo):
    text = f"{noise}\n\n{BOARD[:cut]}{typo}{BOARD[cut + 1 :]}"
    for number, entry in enumerate(read_levels(text), 1):
        assert entry.number == number
        assert (entry.level is None) != (entry.problem is None)
        if level := entry.level:
            inner = range(1, level.size - 1)
            assert level.floor <= {y * level.size + x for y in inner for x in inner}
            assert level.floor >= {level.start.player, *level.start.boxes, *level.goals}
            assert len(level.start.boxes) == len(level.goals) > 0


@pytest.mark.parametrize(
    ("file", "count", "first"), [("microban.xsb", 155, 1), ("boxoban-hard.txt", 1000, 0)]
)
def test_public_collections_are_read_whole(file, count, first):
    entries = list(read_levels(shared_levels(file)))
    assert [entry.title.split()[0] for entry in entries] == [str(first + n) for n in range(count)]
    assert all(entry.level for entry in entries)


@pytest.mark.parametrize(
    "filler",
    [f"{BOARD}\n\n", "x", "#", "5#|", "\n", "\r", "#\n", "5#\n", "See issue #12.\n", "Comment:\n"],
)
def test_a_long_file_takes_little_more_memory_than_its_size(filler):
    raw = f"Title: 😀\n{BOARD}\n\n{filler * (2**21 // len(filler))}".encode()
    LevelText.decode("é".encode())  # Loads its library and that one's models.
    tracemalloc.start()
    try:
        first = next(read_levels(LevelText.decode(raw)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (first.title, grid(first)) == ("😀", GRID)
    assert peak < 3 * len(raw)


@pytest.mark.parametrize(
    "filler",
    ["Solution\n" + "lurd\n" * EXCERPT, "Comment:\n" + f"{BOARD}\n" * 9000 + "Comment-End:\n"],
    ids=["solution", "comment"],
)
def test_long_notes_lose_no_title_and_no_line_number(filler):
    level = f"{BOARD}\nTitle: {{}}\n{filler}\n"
    entries = read_levels("Author: Zoë\n\n" + level.format("A") + level.format("B"))
    expected = [("A", "Zoë", 3), ("B", "Zoë", 3 + level.count("\n"))]
    assert [(entry.title, entry.author, entry.line) for entry in entries] == expected


def test_the_last_board_is_found_behind_long_notes():
    board = f"{BOARD}\n\nTitle: {{}}\n\n"
    text = "Author: Zoë\n\n" + board.format("A") + board.format("B") + "Notes.\n" * EXCERPT
    assert [entry.title for entry in read_levels(text)] == ["A", "B"]


@pytest.mark.parametrize("ending", ["\r\n", "\r\r\n", "\r"])
def test_a_line_ending_may_be_split_between_pieces(ending):
    assert grid(only(LevelText(iter(BOARD.replace("\n", ending))))) == GRID


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_the_end_of_a_long_file_decides_its_encoding_too(encoding):
    raw = ("\n" * (8 * EXCERPT - 4) + f"Crème\n{BOARD}").encode(encoding)
    assert only(LevelText.decode(raw)).title == "Crème"
