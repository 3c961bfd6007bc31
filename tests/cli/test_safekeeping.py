import stat

import pytest

from colosseum.cli import main
from tests.support.artillery import fire, hit
from tests.support.cli import colosseum
from tests.support.client import dead_end
from tests.support.local import LocalArena


@pytest.fixture
def played(arena, nova):
    nova.solve(detours=1)
    nova.state()
    nova.move("l" * 3 + "u" * 3)
    fire(nova)
    hit(nova)
    arena.register("Vega").move(dead_end(nova.level))
    return arena


def test_a_restore_brings_back_keys_boards_and_puzzles_and_keeps_what_it_replaces(
    played, nova, tmp_path
):
    file, elsewhere = tmp_path / "arena.backup", tmp_path / "elsewhere"
    colosseum(played.folder, "backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "is running" in colosseum(played.folder, "restore", file, status=1).stderr

    other = LocalArena(elsewhere)
    other.register("Replaced")
    other.close()
    colosseum(elsewhere, "restore", file)
    (kept,) = elsewhere.glob("replaced-*")
    assert "Replaced" in colosseum(kept, "player", "show", "Replaced").stdout

    restored = LocalArena(elsewhere)
    assert restored.dump() == played.dump() and restored.sql("PRAGMA journal_mode") == [("wal",)]
    for each in (played, restored):
        each.now += 5 * 86400  # A day whose puzzle only the secret can give.
    states = [each.get("/api/state", api_key=nova.key).json() for each in (played, restored)]
    assert states[0]["grid"] == states[1]["grid"]
    restored.close()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"hello" * 999,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + bytes(40960) + data[49152:],
    ],
    ids=["empty", "text", "cut", "holed"],
)
def test_a_bad_backup_changes_nothing(folder, tmp_path, spoil):
    colosseum(folder, "backup", file := tmp_path / "arena.backup")
    file.write_bytes(spoil(file.read_bytes()))
    before = (folder / "colosseum.db").read_bytes()
    assert "not a whole backup" in colosseum(folder, "restore", file, status=1).stderr
    assert (folder / "colosseum.db").read_bytes() == before and not list(folder.glob("replaced*"))


def test_a_backup_cannot_overwrite_the_arena(folder):
    assert "own files" in colosseum(folder, "backup", folder / "colosseum.db", status=1).stderr


@pytest.mark.parametrize(
    ("tampering", "finding"),
    [
        ("UPDATE runs SET score = score + 1 WHERE id = 1", "run 1: its score"),
        ("UPDATE runs SET steps = steps - 2 WHERE id = 1", "run 1: its steps"),
        ("UPDATE runs SET actions = substr(actions, 3) WHERE id = 1", "run 1:"),
        ("UPDATE runs SET actions = 'x' WHERE id = 1", "run 1:"),
        ("UPDATE runs SET state = json_set(state, '$[1]', 99) WHERE id = 1", "run 1: its state"),
        ("UPDATE runs SET state = '[' WHERE id = 1", "run 1:"),
        ("UPDATE runs SET status = 'solved' WHERE status = 'deadlock'", "its status"),
        ("UPDATE runs SET score = 50 WHERE mode = 'artillery'", "its score"),
        ("UPDATE puzzles SET layout = json_set(layout, '$.solution', 'u')", "optimum"),
        ("UPDATE standings SET points = points + 1 WHERE period = 'all'", "standing for all"),
        ("UPDATE buckets SET size = size + 1", "wrong counts"),
        ("DELETE FROM players WHERE id = 2", "points to no row"),
    ],
)
def test_verify_finds_tampering(played, tampering, finding):
    colosseum(played.folder, "verify")
    played.sql(tampering)
    assert finding in colosseum(played.folder, "verify", status=1).stdout


def test_verify_finds_a_tampered_evaluation(arena):
    colosseum(arena.folder, "eval", "--bot=random", "--tiers=3")
    colosseum(arena.folder, "verify")
    arena.sql("UPDATE episodes SET score = 100 WHERE position = 0")
    assert "evaluation 1" in colosseum(arena.folder, "verify", status=1).stdout


def test_the_boards_can_be_rebuilt(played):
    before = played.board()
    played.sql("DELETE FROM standings WHERE player_id = 1")
    colosseum(played.folder, "verify", "--rebuild")
    assert played.board() == before


@pytest.mark.parametrize(
    "command",
    [
        "backup x",
        "verify",
        "compare 1 2",
        "evals list",
        "eval --resume 1",
        "levels import -",
        "player ban Nova",
        "void 1",
        "invite",
        "event list",
        "reset-date",
        "audit",
        "submissions list",
    ],
)
def test_no_command_makes_an_arena_in_the_wrong_folder(tmp_path, command):
    result = colosseum(tmp_path / "instance", *command.split(), status=1)
    assert "no arena" in result.stderr and list(tmp_path.iterdir()) == []


def test_that_list_covers_every_command_that_opens_one():
    (marker,) = test_no_command_makes_an_arena_in_the_wrong_folder.pytestmark
    covered = {command.split()[0] for command in marker.args[1]}
    assert set(main.commands) - covered == {"serve", "demo", "solve", "restore", "dataset"}


def test_a_refused_resume_keeps_an_evaluation_that_has_no_score_yet(arena, provider):
    provider.fault = lambda number, request: "500"
    options = "--model=good", "--base-url", provider.url, "--tiers=1", "--retries=0"
    colosseum(arena.folder, "eval", *options, status=3)
    provider.needs_key = True
    assert "--resume 1" in colosseum(arena.folder, "eval", "--resume=1", status=1).stderr
    assert arena.sql("SELECT id FROM evaluations") == [(1,)]
