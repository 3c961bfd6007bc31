"""The one ranking. Boards, profiles, promos and badges all read what this module writes."""

from collections.abc import Sequence
from itertools import groupby
from sqlite3 import Connection

from colosseum.clock import add_days
from colosseum.games.registry import BOARDS, MODES
from colosseum.games.spec import Board, Mode
from colosseum.services.ranking import months, results
from colosseum.services.ranking.months import Month
from colosseum.store import players, rankings, reports, runs, standings
from colosseum.store.players import Player
from colosseum.store.rankings import Standing
from colosseum.store.runs import Run
from colosseum.store.standings import Sum

MONTH, ALL_TIME = "month", "all"
MONTH_DAYS = 30
EVERY_DAY = ("0000", "9999")
MILLIONTHS = 1_000_000
_MOST_POINTS = 2**62
Span = tuple[str, str]  # A first and a last day.


def rank_of(sql: Connection, player_id: int, board: str, period: str) -> int | None:
    return rank(sql, rankings.get(sql, player_id, board, period))


def rank(sql: Connection, standing: Standing | None) -> int | None:
    if standing is None or not standing.listed:
        return None
    return rankings.rank(sql, standing.ranking, standing.place)


def update(sql: Connection, player: Player, mode: Mode, day: str) -> None:
    """Work out one player's standings again, after anything happened to their runs of `day`."""
    own_runs = runs.of_days(sql, player.id, mode.name, day, day)
    for board in (board for board in BOARDS.values() if board.mode is mode):
        old = rankings.get(sql, player.id, board.name, day)
        new = of_day(player, board, day, own_runs)
        rankings.change(sql, old, new)
        if _contribution(old) != _contribution(new):
            _update_totals(sql, player.id, board.name)


def update_all(sql: Connection, player: Player) -> None:
    """Work out all of a player's standings again, after a change such as a name or a ban."""
    old, new = standings.day_standings(sql, player.id), expected_days(sql, player)
    for standing in old - new:
        rankings.change(sql, standing, None)
    for standing in new - old:
        rankings.change(sql, None, standing)
    for day in {standing.period for standing in old ^ new}:
        reports.forget(sql, day)
    for board in BOARDS:
        _update_totals(sql, player.id, board)
        for period in set(months.PERIODS) - set(spans(sql)):
            # Nobody reads it, but deleting the player would leave its counts wrong.
            rankings.change(sql, rankings.get(sql, player.id, board, period), None)


def mark(sql: Connection, run: Run, how: str | None) -> None:
    """Mark a run as withdrawn or voided, or clear that. It then stays only on its profile."""
    assert run.day is not None
    runs.update(sql, run, mark=how)
    update(sql, players.get(sql, run.player_id), MODES[run.mode], run.day)
    reports.forget(sql, run.day)


def expected_days(sql: Connection, player: Player) -> set[Standing]:
    """Return the standing that the player's runs give them on each day and board."""
    found = set()
    for board in BOARDS.values():
        own_runs = runs.of_days(sql, player.id, board.mode.name, *EVERY_DAY)
        for day, group in groupby(own_runs, lambda run: run.day or ""):
            if standing := of_day(player, board, day, list(group)):
                found.add(standing)
    return found


def spans(sql: Connection) -> dict[str, Span]:
    """Return the days that each total adds up, by the period that it is stored under."""
    return {ALL_TIME: EVERY_DAY} | {month.period: _span(month) for month in months.kept(sql)}


def expected_total(
    sql: Connection, player_id: int, board: str, period: str, span: Span
) -> Standing | None:
    """Return the standing that the player's stored days add up to."""
    found = standings.sum_of(sql, player_id, board, *span)
    return _total(found, board, period) if found else None


def of_day(player: Player, board: Board, day: str, own_runs: Sequence[Run]) -> Standing | None:
    """Return the player's standing for one day, or None if they have not played for that board."""
    counted = [run for run in own_runs if results.counts(board, player.kind, run)]
    if not counted or player.status != "active":
        return None
    place, points, ratio, run_id = rankings.place_of(player.id, None), 0, 0, None
    if best := results.best(board, counted):
        run_id = best.run.id
        points, ratio = (round(x * MILLIONTHS) for x in (best.result.points, best.result.ratio))
        if player.name:
            place = rankings.place_of(player.id, *best.order)
    who = (player.harness, player.country_code)
    figures = (points, ratio, int(best is not None), run_id)
    return Standing(player.id, board.name, day, player.kind, place, *figures, *who)


def update_month(sql: Connection, month: Month, first_id: int, last_id: int) -> None:
    """Work out the month's standings again for the players from one id to another."""
    ids, span = (first_id, last_id), _span(month)
    for board in BOARDS:
        old = {s.player_id: s for s in standings.of_players(sql, *ids, board, month.period)}
        for days in standings.sums(sql, *ids, board, *span):
            rankings.change(sql, old.pop(days.player_id, None), _total(days, board, month.period))
        for standing in old.values():
            rankings.change(sql, standing, None)


def _span(month: Month) -> Span:
    return add_days(month.last_day, 1 - MONTH_DAYS), month.last_day


def _contribution(day: Standing | None) -> object:
    return day and (day.listed, day.points, day.ratio, day.days, day.harness, day.country_code)


def _update_totals(sql: Connection, player_id: int, board: str) -> None:
    for period, span in spans(sql).items():
        new = expected_total(sql, player_id, board, period, span)
        rankings.change(sql, rankings.get(sql, player_id, board, period), new)


def _total(days: Sum, board: str, period: str) -> Standing:
    """Return the standing for a sum of days. Equal points share a rank."""
    sort_key = _MOST_POINTS - days.points if days.best_place < rankings.UNLISTED else None
    place = rankings.place_of(days.player_id, sort_key)
    figures = (days.points, days.ratio, days.days, None)
    who = (days.harness, days.country_code)
    return Standing(days.player_id, board, period, days.kind, place, *figures, *who)
