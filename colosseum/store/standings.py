"""Reading rankings: pages of a board, a player's days, and sums over days."""

from sqlite3 import Connection
from typing import NamedTuple

from colosseum.store import rows
from colosseum.store.players import Player
from colosseum.store.rankings import IN_RANKING, SELECT, UNLISTED, Ranking, Standing
from colosseum.store.runs import Run


class Filter(NamedTuple):
    harness: str | None = None
    country_code: str | None = None
    name_part: str | None = None


class Sum(NamedTuple):
    player_id: int
    kind: str
    harness: str | None
    country_code: str | None
    best_place: bytes
    points: int
    ratio: int
    days: int

    @classmethod
    def of(cls, days: list[Standing]) -> "Sum":
        """What the queries below add up, for standings that are not stored."""
        who = days[0].player_id, days[0].kind, days[0].harness, days[0].country_code
        points, ratio, count = map(
            sum, zip(*((d.points, d.ratio, d.days) for d in days), strict=True)
        )
        return cls(*who, min(day.place for day in days), points, ratio, count)


_SUMS = (
    "SELECT player_id, kind, harness, country_code, min(place), sum(points), sum(ratio), sum(days)"
    " FROM standings"
)
_DAYS = "board = ? AND period BETWEEN ? AND ?"


def _matching(wanted: Filter) -> str:
    conditions = (
        "harness = ?5",
        "country_code = ?6",
        "player_id IN (SELECT id FROM players WHERE instr(name_key, ?7))",
    )
    # Every parameter is mentioned, so that the statement always takes the same number.
    chosen = [
        condition if value else f"?{number} IS NULL"
        for number, (condition, value) in enumerate(zip(conditions, wanted, strict=True), 5)
    ]
    return f"FROM standings WHERE {IN_RANKING} AND place < ?4 AND {' AND '.join(chosen)}"


def count(sql: Connection, ranking: Ranking, wanted: Filter) -> int:
    return int(
        rows.scalar(sql, f"SELECT count(*) {_matching(wanted)}", *ranking, UNLISTED, *wanted)
    )


def page(
    sql: Connection, ranking: Ranking, wanted: Filter, limit: int, offset: int
) -> list[tuple[Standing, Player, Run | None]]:
    """Paging happens on the index alone; only the page's own rows are joined."""
    tables = {"s": Standing, "p": Player, "r": Run}
    columns = ", ".join(f"{t}.{field}" for t, row in tables.items() for field in row._fields)  # type: ignore[attr-defined]
    found = sql.execute(
        f"SELECT {columns} FROM"
        f" (SELECT player_id {_matching(wanted)} ORDER BY place LIMIT ?8 OFFSET ?9) AS page"
        " CROSS JOIN standings s ON (s.player_id, s.board, s.period) = (page.player_id, ?1, ?2)"
        " CROSS JOIN players p ON p.id = s.player_id"
        " LEFT JOIN runs r ON r.id = s.run_id ORDER BY s.place",
        (*ranking, UNLISTED, *wanted, limit, offset),
    )
    a, b = len(Standing._fields), len(Standing._fields) + len(Player._fields)
    return [
        (Standing._make(row[:a]), Player._make(row[a:b]), Run._make(row[b:]) if row[b] else None)
        for row in found
    ]


def days_of(sql: Connection, player_id: int, board: str, first: str, last: str) -> list[Standing]:
    statement = f"{SELECT} WHERE player_id = ? AND {_DAYS} ORDER BY period"
    return list(map(Standing._make, sql.execute(statement, (player_id, board, first, last))))


def sum_of(sql: Connection, player_id: int, board: str, first: str, last: str) -> Sum | None:
    statement = f"{_SUMS} WHERE player_id = ? AND {_DAYS} GROUP BY player_id"
    row = sql.execute(statement, (player_id, board, first, last)).fetchone()
    return Sum._make(row) if row else None


def sums(sql: Connection, board: str, first: str, last: str) -> list[Sum]:
    # Naming the players makes SQLite walk the primary key, which is already grouped by player.
    statement = (
        f"{_SUMS} WHERE player_id IN (SELECT id FROM players) AND {_DAYS} GROUP BY player_id"
    )
    return list(map(Sum._make, sql.execute(statement, (board, first, last))))
