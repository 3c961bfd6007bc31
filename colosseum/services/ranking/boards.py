"""Reading the rankings: a page of a board, and one player's place on it."""

from collections.abc import Iterator
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.games.protocol import Json
from colosseum.games.registry import BOARDS
from colosseum.services.ranking import months, results, standings
from colosseum.services.ranking.standings import MILLIONTHS, MONTH
from colosseum.store import rankings, runs
from colosseum.store import standings as stored
from colosseum.store.players import Player
from colosseum.store.rankings import Ranking, Standing
from colosseum.store.runs import Run
from colosseum.store.standings import Filter


class Page(NamedTuple):
    total: int  # On the board, and matching the filter.
    played: int
    rows: list[Json]


def page(
    sql: Connection, ranking: Ranking, limit: int, offset: int = 0, wanted: Filter | None = None
) -> Page:
    """Return part of a board. A filter picks rows and leaves their ranks as they are."""
    ranking, wanted = _as_stored(sql, ranking), wanted or Filter()
    total = rankings.listed(sql, ranking)
    found = list(_rows(sql, ranking, wanted, limit, offset)) if offset < total else []
    if any(wanted):  # Counting would search again, which a first page that is not full spares.
        is_all = offset == 0 and len(found) < limit
        total = len(found) if is_all else stored.count(sql, ranking, wanted)
    return Page(total, rankings.played(sql, ranking), found)


def rows(sql: Connection, ranking: Ranking, wanted: Filter) -> Iterator[Json]:
    """Yield every row of a board that passes the filter."""
    return _rows(sql, _as_stored(sql, ranking), wanted, -1, 0)


def _as_stored(sql: Connection, ranking: Ranking) -> Ranking:
    return ranking._replace(period=_stored_period(sql, ranking.period))


def _stored_period(sql: Connection, period: str) -> str:
    return months.todays_period(sql) if period == MONTH else period


def _rows(
    sql: Connection, ranking: Ranking, wanted: Filter, limit: int, offset: int
) -> Iterator[Json]:
    rank, last_tie = 0, None
    found = stored.page(sql, ranking, wanted, limit, offset)
    for position, (standing, player, run) in enumerate(found, offset + 1):
        tie = rankings.tie(standing.place)
        if tie != last_tie:
            counted = last_tie is not None and not any(wanted)
            rank = position if counted else rankings.rank(sql, ranking, standing.place)
        last_tie = tie
        yield _row(rank, standing, player, run)


def row_of(sql: Connection, player: Player, board: str, period: str) -> Json | None:
    standing = rankings.get(sql, player.id, board, _stored_period(sql, period))
    rank = standings.rank(sql, standing)
    if standing is None or rank is None:
        return None
    run = runs.get(sql, standing.run_id) if standing.run_id else None
    return _row(rank, standing, player, run)


def _row(rank: int, standing: Standing, player: Player, run: Run | None) -> Json:
    row = {
        "rank": rank,
        "name": player.name,
        "country_code": player.country_code,
        "model": player.model,
        "harness": player.harness,
    }
    if run and (result := results.of(BOARDS[standing.board], run)):
        return row | result.figures | {"attempt": run.attempt, "run_id": run.id}
    mean_ratio = round(standing.ratio / standing.days / MILLIONTHS, 3) if standing.ratio else None
    points = round(standing.points / MILLIONTHS, 2)
    return row | {"points": points, "days": standing.days, "mean_ratio": mean_ratio}
