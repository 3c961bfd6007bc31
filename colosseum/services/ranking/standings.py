"""The one ranking. Boards, profiles, promos and badges all read what this module writes."""

from collections.abc import Sequence
from itertools import groupby
from sqlite3 import Connection

from colosseum.clock import add_days
from colosseum.services.modes import BOARDS, MODES, Board, Mode
from colosseum.store import facts, integrity, players, rankings, reports, runs, standings
from colosseum.store.players import Player
from colosseum.store.rankings import Ranking, Standing
from colosseum.store.runs import Run
from colosseum.store.standings import Sum

MONTH, ALL_TIME = "month", "all"
MONTH_DAYS = 30
EVERY_DAY = ("0000", "9999")
KINDS = ("agent", "human")
MILLIONTHS = 1_000_000
_MOST_POINTS = 2**62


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
    """After a change to the player, such as a name or a ban."""
    old, new = integrity.standings_of(sql, player.id), expected(sql, player)
    for standing in old - new:
        rankings.change(sql, standing, None)
        reports.forget(sql, standing.period)
    for standing in new - old:
        rankings.change(sql, None, standing)
        reports.forget(sql, standing.period)


def mark(sql: Connection, run: Run, how: str | None) -> None:
    """A marked run (withdrawn or voided) stays on its profile and counts for nothing."""
    assert run.day is not None
    runs.update(sql, run, mark=how)
    update(sql, players.get(sql, run.player_id), MODES[run.mode], run.day)
    reports.forget(sql, run.day)


def expected(sql: Connection, player: Player) -> set[Standing]:
    """Every standing that the player's runs give them."""
    found: set[Standing] = set()
    for board in BOARDS.values():
        own_runs = runs.of_days(sql, player.id, board.mode.name, *EVERY_DAY)
        by_day = groupby(own_runs, lambda run: run.day or "")
        days = [each for day, group in by_day if (each := of_day(player, board, day, list(group)))]
        found.update(days)
        for period in (MONTH, ALL_TIME) if days else ():
            first, last = _span(sql, period)
            if within := [day for day in days if first <= day.period <= last]:
                found.add(_total(Sum.of(within), board.name, period))
    return found


def of_day(player: Player, board: Board, day: str, own_runs: Sequence[Run]) -> Standing | None:
    counted = [
        run
        for run in own_runs
        if run.started_at is not None
        and run.mark is None
        and board.admits(player.kind, board.state_of(run))
    ]
    if not counted or player.status != "active":
        return None
    place, points, ratio, run_id = rankings.place_of(player.id, None), 0, 0, None
    if results := [(result, run) for run in counted if (result := board.result(run))]:
        best, run = min(results, key=lambda pair: (pair[0].sort_key, board.tie_time(pair[1])))
        points, ratio = round(best.points * MILLIONTHS), round(best.ratio * MILLIONTHS)
        run_id = run.id
        if player.name:
            place = rankings.place_of(player.id, best.sort_key, board.tie_time(run))
    who = (player.harness, player.country_code)
    figures = (points, ratio, int(bool(results)), run_id)
    return Standing(player.id, board.name, day, player.kind, place, *figures, *who)


def roll_month(sql: Connection) -> None:
    for board in BOARDS:
        rebuild_period(sql, board, MONTH)
        for kind in KINDS:
            rankings.recut(sql, Ranking(board, ALL_TIME, kind))


def rebuild_period(sql: Connection, board: str, period: str) -> None:
    totals = [
        _total(each, board, period) for each in standings.sums(sql, board, *_span(sql, period))
    ]
    for kind in KINDS:
        rankings.replace(sql, Ranking(board, period, kind), (t for t in totals if t.kind == kind))


def _span(sql: Connection, period: str) -> tuple[str, str]:
    if period == ALL_TIME:
        return EVERY_DAY
    last = facts.read(sql)["month_end"]
    return add_days(last, 1 - MONTH_DAYS), last


def _contribution(day: Standing | None) -> object:
    return day and (day.listed, day.points, day.ratio, day.days, day.harness, day.country_code)


def _update_totals(sql: Connection, player_id: int, board: str) -> None:
    for period in (MONTH, ALL_TIME):
        found = standings.sum_of(sql, player_id, board, *_span(sql, period))
        new = _total(found, board, period) if found else None
        rankings.change(sql, rankings.get(sql, player_id, board, period), new)


def _total(days: Sum, board: str, period: str) -> Standing:
    """Equal points share a rank."""
    sort_key = _MOST_POINTS - days.points if days.best_place < rankings.UNLISTED else None
    place = rankings.place_of(days.player_id, sort_key)
    figures = (days.points, days.ratio, days.days, None)
    who = (days.harness, days.country_code)
    return Standing(days.player_id, board, period, days.kind, place, *figures, *who)
