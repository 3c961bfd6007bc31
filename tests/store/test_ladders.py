import random

from colosseum.store import ladders, players
from colosseum.store.ladders import Ladder, Standing

LADDER = Ladder("daily", "all", "agent")


def test_ranks_match_a_plain_sort_through_splits_moves_and_removals(arena, monkeypatch):
    monkeypatch.setattr(ladders, "RUNG", 4)
    chance, merits = random.Random(1), {}
    with arena.core.database.write() as sql:
        ids = [players.add(sql, kind="agent", key_hash=n, created_at=0).id for n in range(120)]
        for turn in range(1500):
            player, merit = chance.choice(ids), chance.choice([None, *range(30)])
            new = Standing(player, *LADDER, ladders.place_of(player, merit), 0, 0, 0, *[None] * 3)
            merits[player] = merit
            if turn % 7 == 0:
                new = None
                del merits[player]
            ladders.change(sql, ladders.get(sql, player, "daily", "all"), new)
            if turn % 400 == 0:
                ladders.recut(sql, LADDER)

            listed = [value for value in merits.values() if value is not None]
            assert ladders.played(sql, LADDER) == len(merits)
            assert ladders.listed(sql, LADDER) == len(listed)
            if new and merit is not None:
                assert ladders.rank(sql, LADDER, new.place) == 1 + sum(m < merit for m in listed)
