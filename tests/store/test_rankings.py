import random

from colosseum.store import players, rankings
from colosseum.store.rankings import Ranking, Standing

RANKING = Ranking("daily", "all", "agent")


def test_ranks_match_a_plain_sort_through_splits_joins_moves_and_removals(arena, monkeypatch):
    monkeypatch.setattr(rankings, "BUCKET", 8)
    chance, sort_keys = random.Random(1), {}
    with arena.core.database.write() as sql:
        ids = [players.add(sql, kind="agent", key_hash=n, created_at=0).id for n in range(120)]
        for turn in range(1500):
            player, sort_key = chance.choice(ids), chance.choice([None, *range(30)])
            new = Standing(
                player, *RANKING, rankings.place_of(player, sort_key), 0, 0, 0, *[None] * 3
            )
            sort_keys[player] = sort_key
            if turn % 7 == 0:
                new = None
                del sort_keys[player]
            rankings.change(sql, rankings.get(sql, player, "daily", "all"), new)
            if turn % 400 == 0:
                rankings.recut(sql, RANKING)

            listed = [value for value in sort_keys.values() if value is not None]
            assert rankings.played(sql, RANKING) == len(sort_keys)
            assert rankings.listed(sql, RANKING) == len(listed)
            if new and sort_key is not None:
                assert rankings.rank(sql, RANKING, new.place) == 1 + sum(
                    m < sort_key for m in listed
                )


def test_buckets_do_not_pile_up_as_everyone_moves_on(arena, monkeypatch):
    monkeypatch.setattr(rankings, "BUCKET", 8)
    with arena.core.database.write() as sql:
        ids = [players.add(sql, kind="agent", key_hash=n, created_at=0).id for n in range(40)]
        for sort_key, player in enumerate(ids * 20):
            place = rankings.place_of(player, sort_key)
            new = Standing(player, *RANKING, place, 0, 0, 0, *[None] * 3)
            rankings.change(sql, rankings.get(sql, player, "daily", "all"), new)
    sizes = [size for (size,) in arena.sql("SELECT size FROM buckets")]
    assert sum(sizes) == 40 and len(sizes) <= 7
