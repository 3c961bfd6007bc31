"""Days turn and close in batches. Here a batch is one player, so that every halfway state shows."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import patch

import pytest

from colosseum.errors import Refusal
from colosseum.services import days
from colosseum.services.admin import housekeeping
from colosseum.services.ranking import boards, rolling, standings
from colosseum.store import batches
from colosseum.store.rankings import Ranking
from tests.support.cli import colosseum
from tests.support.client import DAY, HOUR, MONDAY, NOON, solution
from tests.support.local import LocalArena

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"]
LAST_DAY = NOON + 29 * DAY  # The last on which Monday counts.
MIDNIGHT = LAST_DAY + 12 * HOUR
TOMORROW = "2027-02-03"


@pytest.fixture
def agents(arena, monkeypatch):
    """All win on Monday, and the first three again on Monday's last day."""
    found = {name: arena.register(name) for name in NAMES}
    for now, names in ((NOON, NAMES), (LAST_DAY, NAMES[:3])):
        arena.now = now
        for name in names:
            found[name].solve()
    monkeypatch.setattr(batches, "SECONDS", -1)
    monkeypatch.setattr(batches, "PLAYERS_A_STEP", 1)
    return found


def month(arena):
    """Return the days that count for each player on the 30-day board, making nothing."""
    with arena.core.database.read() as sql:
        page = boards.page(sql, Ranking("daily", "month", "agent"), 50)
    assert page.total == len(page.rows)
    return {row["name"]: row["days"] for row in page.rows}


def tidy_until_killed(arena, batch_count):
    pauses = [None] * (batch_count - 1) + [SystemExit]
    killed = patch.object(arena.core.database, "give_way", side_effect=pauses)
    with killed, pytest.raises(SystemExit):
        housekeeping.tidy(arena.core)


def test_tomorrows_board_is_made_ahead_and_takes_in_what_happens_meanwhile(arena, agents):
    arena.now = MIDNIGHT - 600
    tidy_until_killed(arena, 4)
    for name in ("Di", "Flo"):  # One that the batches have passed, and one that they have not.
        agents[name].solve()
    colosseum(arena.folder, "player", "ban", "Bo")
    colosseum(arena.folder, "verify")
    assert month(arena) == {"Ada": 2, "Cy": 2, "Di": 2, "Flo": 2, "Ed": 1}
    housekeeping.tidy(arena.core)
    agents["Ed"].solve()

    arena.now = MIDNIGHT
    with patch.object(standings, "update_month", side_effect=AssertionError):
        assert arena.board(period="month")["date"] == TOMORROW
    assert month(arena) == dict.fromkeys(["Ada", "Cy", "Di", "Ed", "Flo"], 1)
    colosseum(arena.folder, "player", "delete", "Ada", "--yes")  # Also on the one now unused.
    colosseum(arena.folder, "verify")

    arena.now = MIDNIGHT + DAY - 600
    housekeeping.tidy(arena.core)
    arena.now += 600
    assert arena.names(period="month") == ["Cy", "Di", "Ed", "Flo"]
    colosseum(arena.folder, "verify")


def test_after_downtime_a_half_made_board_is_not_shown_and_its_backup_restores(
    arena, agents, tmp_path
):
    arena.now = MIDNIGHT + 3 * DAY
    assert agents["Flo"].solve()["status"] == "solved"
    with pytest.raises(Refusal, match="being made"):
        month(arena)
    colosseum(arena.folder, "backup", tmp_path / "halfway.backup")
    colosseum(tmp_path / "copy", "restore", tmp_path / "halfway.backup")
    with closing(LocalArena(tmp_path / "copy", now=arena.now)) as restored:
        colosseum(restored.folder, "verify")
        housekeeping.tidy(restored.core)
        assert month(restored) == dict.fromkeys(["Ada", "Bo", "Cy", "Flo"], 1)
        colosseum(restored.folder, "verify")


def test_two_workers_make_each_standing_once(arena, agents, make_arena):
    with patch.object(standings, "update_month", wraps=standings.update_month) as step:
        arena.now = MIDNIGHT
        workers = [arena, make_arena(now=MIDNIGHT)]
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(lambda each: rolling.finish(each.core, TOMORROW), workers))
    assert [call.args[2] for call in step.call_args_list] == [1, 2, 3, 4, 5, 6]
    assert month(arena) == dict.fromkeys(NAMES[:3], 1)


def test_a_clock_that_jumps_and_comes_back_leaves_the_board_as_it_was(arena, agents):
    housekeeping.tidy(arena.core)
    before = month(arena)
    arena.clock += 365 * DAY
    tidy_until_killed(arena, 2)
    arena.clock = LAST_DAY + 60
    housekeeping.tidy(arena.core)
    assert month(arena) == before
    colosseum(arena.folder, "verify")


def test_a_days_answers_open_only_once_all_its_runs_have_ended(arena, monkeypatch):
    playing = [arena.register(name) for name in NAMES]
    for agent in playing[::2]:
        agent.move(solution(agent.state())[0])
    monkeypatch.setattr(batches, "SECONDS", -1)
    monkeypatch.setattr(batches, "PLAYERS_A_STEP", 1)
    arena.now = NOON + 12 * HOUR + days.GRACE
    tidy_until_killed(arena, 2)
    assert arena.sql("SELECT count(*) FROM runs WHERE status = 'playing'") == [(4,)]
    assert arena.get(f"/report/{MONDAY}").status_code == 403
    colosseum(arena.folder, "verify")

    arena.clock = NOON  # What has begun to close stays closed.
    housekeeping.tidy(arena.core)
    assert arena.sql("SELECT reason FROM runs") == [("expired",)] * 3
    assert arena.get(f"/report/{MONDAY}").is_success
    colosseum(arena.folder, "verify")


@pytest.mark.parametrize("path", ["/api/daily/board?period=month", "/agent/Ada"])
def test_after_downtime_a_reader_waits_for_the_board(arena, agents, path):
    arena.now = MIDNIGHT + 3 * DAY
    assert arena.get(path).is_success
    assert month(arena) == dict.fromkeys(NAMES[:3], 1)
