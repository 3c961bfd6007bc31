"""The board of a suite: each agent's latest finished evaluation, and how sure its rank is."""

import math
from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.games.protocol import Json
from colosseum.games.registry import GAMES
from colosseum.services.accounts import names
from colosseum.services.arena import Arena
from colosseum.services.evaluations import referee, suites
from colosseum.services.evaluations.results import INTERVAL
from colosseum.store import entries
from colosseum.store.entries import Entry
from colosseum.store.players import Player
from colosseum.store.standings import Filter


class Placed(NamedTuple):
    rank: int
    entry: Entry
    player: Player
    label: str


class SuiteBoard(NamedTuple):
    placed: list[Placed]  # The best first. Equal scores share a rank.

    def rows(self, wanted: Filter, limit: int, offset: int = 0) -> tuple[int, list[Json]]:
        """Return how many match the filter, and a page of them with their overall ranks."""
        matching = [each for each in self.placed if _matches(each.player, wanted)]
        return len(matching), [self._row(each) for each in matching[offset : offset + limit]]

    def row_of(self, player: Player) -> Json | None:
        return next((self._row(each) for each in self.placed if each.player.id == player.id), None)

    def _row(self, placed: Placed) -> Json:
        rank, entry, player, label = placed
        low, high = rank_range(entry, [each.entry for each in self.placed])
        return {
            "rank": rank,
            **{key: getattr(player, key) for key in ("name", "country_code", "model", "harness")},
            **{key: getattr(entry, key) for key in (*INTERVAL, "solved", "perfect", "maps")},
            "margin": round(_margin(entry), 2),
            "rank_low": low,
            "rank_high": high,
            "tries": entry.attempt,
            "label": label or None,
            "eval_id": entry.id,
        }


def of_suite(arena: Arena, game: str, suite: str) -> SuiteBoard:
    """Return a suite's board, or refuse one that the game does not have."""
    suites.require_known(GAMES[game], suite)
    referee.finish_overdue(arena)
    with arena.database.read() as sql:
        return read(sql, game, suite)


def read(sql: Connection, game: str, suite: str) -> SuiteBoard:
    """Return a suite's board as it is stored."""
    found = entries.board(sql, game, suite)
    first_with: dict[float | None, int] = {}
    return SuiteBoard(
        [Placed(first_with.setdefault(row[0].score, n), *row) for n, row in enumerate(found, 1)]
    )


def rows_of(arena: Arena, player: Player) -> dict[tuple[str, str], Json]:
    """Return the player's row on each board that has one, by game and suite."""
    with arena.database.read() as sql:
        taken = sorted({(e.game, e.suite) for e, _ in entries.of_suites(sql, player.id)})
    return {suite: row for suite in taken if (row := of_suite(arena, *suite).row_of(player))}


def rank_range(entry: Entry, everyone: Sequence[Entry]) -> tuple[int, int]:
    """Return the best and worst rank that it could truly have: those between are too close to call.

    Each evaluation has maps of its own, so two differ surely only beyond their combined margins.
    """
    gaps = [
        ((other.score or 0.0) - (entry.score or 0.0), math.hypot(_margin(entry), _margin(other)))
        for other in everyone
    ]
    return 1 + sum(gap > doubt for gap, doubt in gaps), sum(gap >= -doubt for gap, doubt in gaps)


def _margin(entry: Entry) -> float:
    """Return the interval's longer half: the other may have been cut at the end of the scale."""
    score = entry.score or 0.0
    return max(score - (entry.ci_low or 0.0), (entry.ci_high or 0.0) - score)


def _matches(player: Player, wanted: Filter) -> bool:
    return (
        wanted.harness in (None, player.harness)
        and wanted.country_code in (None, player.country_code)
        and (wanted.name_part is None or wanted.name_part in names.name_key(player.name or ""))
    )
