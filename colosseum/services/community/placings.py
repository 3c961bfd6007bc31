"""Where a person's result of the day stands: rank, streak, and the agents that it beat."""

from typing import NamedTuple

from colosseum.games.registry import BOARDS
from colosseum.services.arena import Arena
from colosseum.services.community import profiles
from colosseum.services.ranking import boards, results
from colosseum.store import rankings, runs
from colosseum.store.players import Player
from colosseum.store.rankings import Ranking

_NAMES_SHOWN = 3


class Placing(NamedTuple):
    rank: int  # Among people. For someone with no name yet, the rank that a name would take.
    streak: int
    agents: int  # Those that have played.
    beaten: int
    beaten_names: list[str]  # The best of those that are on the board.


def placing(arena: Arena, player: Player, board: str, day: str) -> Placing | None:
    """Return where the player's result stands, or None if they have none on that board."""
    with arena.database.read() as sql:
        standing = rankings.get(sql, player.id, board, day)
        run = runs.get(sql, standing.run_id) if standing else None
        if standing is None or run is None or not (best := results.best(BOARDS[board], [run])):
            return None
        place = rankings.place_of(player.id, *best.order)
        agents = Ranking(board, day, "agent")
        # An agent with the same result is not beaten, whoever finished first.
        unbeaten = rankings.rank(sql, agents, rankings.place_of(0, best.result.sort_key + 1)) - 1
        behind = boards.page(sql, agents, _NAMES_SHOWN, offset=unbeaten)
        return Placing(
            rankings.rank(sql, standing.ranking, place),
            profiles.streak(profiles.points_by_day(sql, player, board), day),
            behind.played,
            behind.played - unbeaten,
            [row["name"] for row in behind.rows],
        )
