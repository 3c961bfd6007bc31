import pickle

import pytest
from sqlalchemy import bindparam, select

from colosseum.store import players, puzzles, reports, rows, runs, standings
from colosseum.store.models import Episode, Model, Player, Puzzle, Run, Standing
from colosseum.store.query import Query
from tests.support.client import MONDAY


@pytest.fixture
def sql(arena):
    with arena.core.database.write() as sql:
        yield sql


@pytest.mark.parametrize("model", Model.__subclasses__(), ids=lambda model: model.__name__)
def test_a_row_is_a_plain_value(model):
    names = model.Row._fields
    row = model(*range(len(names)))
    assert [getattr(row, name) for name in names] == list(range(len(names)))
    copy = pickle.loads(pickle.dumps(row))
    assert type(copy) is type(row)
    assert {row, copy, model(**row._asdict())} == {row}
    assert row._replace(**{names[0]: "other"}) != row


def test_a_row_has_its_models_defaults_and_properties():
    blank = dict.fromkeys(Run.Row._fields[:-2])
    run = Run(**blank)._replace(actions="u,d", started_at=1.0, moved_at=3.5)
    assert (run.rules_version, run.note_bytes) == (1, 0)
    assert (run.action_list, run.elapsed) == (["u", "d"], 2.5)


def test_key_hashes_are_not_loaded_with_their_rows():
    assert "key_hash" not in Player.Row._fields


def test_a_default_of_none_does_not_shift_the_others():
    episode = Episode(0, "map", 1, "seed", None)
    assert (episode.epoch, episode.run_id, episode.turns, episode.cost) == (1, None, 0, None)


def test_a_json_column_is_a_dict_in_python_and_compact_text_in_the_file(sql):
    puzzle_id = puzzles.add(sql, "key", "game", 2, {"名": [1]}, {"grid": "'"})
    assert puzzles.add(sql, "key", "later", 3, {}, {}) == puzzle_id
    assert puzzles.get(sql, puzzle_id) == Puzzle(
        puzzle_id, "key", "game", 2, {"名": [1]}, {"grid": "'"}
    )
    stored = sql.execute("SELECT source FROM puzzles WHERE id = ?", (puzzle_id,))
    assert stored.fetchall() == [('{"名":[1]}',)]


def test_a_row_that_an_outer_join_misses_is_none(sql):
    player = players.add(sql, kind="human", key_hash=b"hash", created_at=0)
    joined = select(Player, Run, Player.kind).outerjoin(Run, Run.player_id == Player.id)
    assert Query(joined).all(sql) == [(player, None, "human")]


def test_a_missing_row_or_parameter_is_an_error(sql):
    with pytest.raises(LookupError, match="episodes"):
        rows.get(sql, Episode, position=7)
    with pytest.raises(KeyError, match="mode"):
        Query(select(Run).where(Run.mode == bindparam("mode"))).all(sql)


def test_counted_runs_tell_which_run_a_standing_points_to(arena, nova):
    nova.solve(detours=1)
    nova.solve()
    with arena.core.database.write() as sql:
        puzzle_id = puzzles.id_of(sql, f"daily/{MONDAY}")
        first, second = runs.of_puzzle(sql, puzzle_id)
        counted = set(reports.counted_runs(sql, puzzle_id, "daily"))
        assert counted == {(first, "agent", False), (second, "agent", True)}

        every = set(Query(select(Standing)).each(sql))
        days = {standing for standing in every if standing.period == MONDAY}
        assert set() < standings.day_standings(sql, first.player_id) == days < every

        runs.update(sql, first, mark="voided")
        assert [run for run, *_ in reports.counted_runs(sql, puzzle_id, "daily")] == [second]
        players.update(sql, first.player_id, status="banned")
        assert not list(reports.counted_runs(sql, puzzle_id, "daily"))
