"""Reading rankings: pages of a board, a player's days, and sums over days."""

from functools import cache
from sqlite3 import Connection
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, func, select

from colosseum.store.models import UNLISTED, Player, Ranking, Run, Standing
from colosseum.store.query import Query
from colosseum.store.rankings import in_ranking


class Filter(NamedTuple):
    """Narrows a board. An empty field lets everyone through."""

    harness: str | None = None
    country_code: str | None = None
    name_part: str | None = None


class Sum(NamedTuple):
    """A player's standings on one board, added up over days."""

    player_id: int
    kind: str
    harness: str | None
    country_code: str | None
    best_place: bytes
    points: int
    ratio: int
    days: int


_FILTERS = {
    "harness": Standing.harness == bindparam("harness"),
    "country_code": Standing.country_code == bindparam("country_code"),
    "name_part": Standing.player_id.in_(
        select(Player.id).where(func.instr(Player.name_key, bindparam("name_part")) > 0)
    ),
}


def _given(wanted: Filter) -> dict[str, str]:
    """Return the filter's fields that are not empty."""
    return {name: value for name, value in wanted._asdict().items() if value}


def _matching(*filters: str) -> Select[int]:
    """Select the ranking's listed players who pass the named filters."""
    listed = in_ranking(Standing), Standing.place < bindparam("unlisted")
    return select(Standing.player_id).where(*listed, *(_FILTERS[name] for name in filters))


@cache
def _count_query(*filters: str) -> Query[int]:
    """Return the query of `count` for the named filters."""
    return Query(_matching(*filters).with_only_columns(func.count()))


def count(sql: Connection, ranking: Ranking, wanted: Filter) -> int:
    """Return how many of a ranking's listed players pass the filter."""
    given = _given(wanted)
    return _count_query(*given).one(sql, **ranking._asdict(), **given, unlisted=UNLISTED)


@cache
def _page_query(*filters: str) -> Query[Any]:
    """Return the query of `page` for the named filters.

    Paging happens on the index alone, and only the page's own rows are joined. The joins are
    all outer because SQLite keeps those in the order given.
    """
    in_order = _matching(*filters).order_by(Standing.place)
    ids = in_order.limit(bindparam("limit")).offset(bindparam("offset")).subquery("page")
    on_page = (
        (Standing.player_id == ids.c.player_id)
        & (Standing.board == bindparam("board"))
        & (Standing.period == bindparam("period"))
    )
    return Query(
        select(Standing, Player, Run)
        .outerjoin_from(ids, Standing, on_page)
        .outerjoin(Player, Player.id == Standing.player_id)
        .outerjoin(Run, Run.id == Standing.run_id)
        .order_by(Standing.place)
    )


def page(
    sql: Connection, ranking: Ranking, wanted: Filter, limit: int, offset: int
) -> list[tuple[Standing, Player, Run | None]]:
    """Return a page of the listed standings that pass the filter, each with its player and run."""
    given = _given(wanted)
    return _page_query(*given).all(
        sql, **ranking._asdict(), **given, unlisted=UNLISTED, limit=limit, offset=offset
    )


_OF_PLAYER = Standing.player_id == bindparam("player_id")
_ON_DAYS = (Standing.board == bindparam("board")) & Standing.period.between(
    bindparam("first"), bindparam("last")
)
_DAYS_OF = Query(select(Standing).where(_OF_PLAYER, _ON_DAYS).order_by(Standing.period))
_EVERY_DAY = Query(select(Standing).where(_OF_PLAYER, Standing.period.between("0000", "9999")))


def days_of(sql: Connection, player_id: int, board: str, first: str, last: str) -> list[Standing]:
    """Return a player's standings on a board from the first day to the last, oldest first."""
    return _DAYS_OF.all(sql, player_id=player_id, board=board, first=first, last=last)


def day_standings(sql: Connection, player_id: int) -> set[Standing]:
    """Return a player's standings for single days, on every board."""
    return set(_EVERY_DAY.each(sql, player_id=player_id))


_SUMS = (
    select(
        Standing.player_id,
        Standing.kind,
        Standing.harness,
        Standing.country_code,
        func.min(Standing.place),
        func.sum(Standing.points),
        func.sum(Standing.ratio),
        func.sum(Standing.days),
    )
    .where(_ON_DAYS)
    .group_by(Standing.player_id)
)
_SUM_OF_PLAYER = Query(_SUMS.where(_OF_PLAYER))
# Naming each player makes SQLite go straight to their rows, by the primary key.
_OF_PLAYERS = Standing.player_id.in_(
    select(Player.id).where(Player.id.between(bindparam("first_id"), bindparam("last_id")))
)
_SUMS_OF_PLAYERS = Query(_SUMS.where(_OF_PLAYERS))
_STANDINGS_OF_PLAYERS = Query(select(Standing).where(_OF_PLAYERS, _ON_DAYS))


def sum_of(sql: Connection, player_id: int, board: str, first: str, last: str) -> Sum | None:
    """Return a player's sum from the first day to the last, or None if they played on none."""
    found = _SUM_OF_PLAYER.first(sql, player_id=player_id, board=board, first=first, last=last)
    return Sum._make(found) if found else None


def sums(
    sql: Connection, first_id: int, last_id: int, board: str, first: str, last: str
) -> list[Sum]:
    """Return the sum of each player in a range of ids who played from the first day to the last."""
    ids = {"first_id": first_id, "last_id": last_id}
    return list(
        map(Sum._make, _SUMS_OF_PLAYERS.each(sql, **ids, board=board, first=first, last=last))
    )


def of_players(
    sql: Connection, first_id: int, last_id: int, board: str, period: str
) -> list[Standing]:
    """Return the standings on a board for a period of the players in a range of ids."""
    ids = {"first_id": first_id, "last_id": last_id}
    return _STANDINGS_OF_PLAYERS.all(sql, **ids, board=board, first=period, last=period)
