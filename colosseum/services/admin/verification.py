"""Working out every stored score and rank again, trusting only puzzles and actions."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import product
from sqlite3 import Connection
from typing import Any, NamedTuple

from pydantic_core import from_json

from colosseum.errors import Refusal
from colosseum.games.protocol import PLAYING, Game
from colosseum.games.registry import GAMES, rules_of
from colosseum.games.spec import EVALUATION, RETIRED
from colosseum.services import days
from colosseum.services.arena import Arena
from colosseum.services.ranking import months, standings
from colosseum.store import (
    best_solves,
    facts,
    integrity,
    players,
    puzzles,
    rankings,
    runs,
    submissions,
)
from colosseum.store.runs import Run

# What a damaged row can raise on its way through the rules.
_NONSENSE = (Refusal, ValueError, TypeError, LookupError, AssertionError, ArithmeticError)


class _LastDays(NamedTuple):
    closed: str
    closing: str  # Some runs of the days up to this may have expired.


def problems(
    sql: Connection, tracked: Callable[[list[int], int, str], Iterable[int]]
) -> Iterator[str]:
    """Yield what is wrong. `tracked` passes each list of ids through, and may show progress."""
    yield from integrity.damage(sql)
    stored = facts.read(sql)
    last_days = _LastDays(stored.get("closed", ""), days.being_closed(stored))
    puzzle_ids, player_ids = integrity.played_puzzles(sql), integrity.player_ids(sql)
    for puzzle_id in tracked(puzzle_ids, len(puzzle_ids), "Puzzles"):
        yield from _of_puzzle(sql, puzzle_id, last_days)
    for player_id in tracked(player_ids, len(player_ids), "Players"):
        yield from _of_player(sql, player_id)
    for ranking in integrity.miscounted_rankings(sql):
        yield f"the {' '.join(ranking)} board has the wrong counts"
    for result in submissions.approved_results(sql):
        if not all(spec.checks_out(result.data) for spec in GAMES.values()):
            yield f"submission {result.id}: its score does not follow from its shots"


def _of_puzzle(sql: Connection, puzzle_id: int, last_days: _LastDays) -> Iterator[str]:
    try:
        stored = puzzles.get(sql, puzzle_id)
        game = rules_of(stored.game, stored.rules_version)
        content = game.load(stored.layout, game.prove(stored.layout))
    except _NONSENSE as error:
        yield f"puzzle {puzzle_id}: {error}"
        return

    @lru_cache(maxsize=10_000)  # Many runs of a puzzle are the same optimal route.
    def replay(state: Any, actions: str) -> Any:
        for action in filter(None, actions.split(",")):
            if game.outcome(state, 0.0).status != PLAYING:
                raise ValueError("it goes on after its end")
            state, blocked = game.apply(content, state, action)
            if blocked:
                raise ValueError("it holds a move that cannot be made")
        return state

    for run in runs.of_puzzle(sql, puzzle_id):
        try:
            _compare(game, run, replay(game.start(content, run.seed), run.actions), last_days)
        except _NONSENSE as error:
            yield f"run {run.id}: {error}"
    if best := best_solves.find(sql, puzzle_id):
        try:
            if (
                len(game.record_attempt(replay(game.start(content, ""), best.actions)))
                != best.steps
            ):
                raise ValueError(f"it does not solve it in {best.steps} steps")
        except _NONSENSE as error:
            yield f"puzzle {puzzle_id}, its best known solve: {error}"


def _compare(game: Game[Any, Any], run: Run, replayed: Any, last_days: _LastDays) -> None:
    if run.rules_version != game.version:
        raise ValueError("its rules version is not its puzzle's")
    was_cut_off = run.mode == RETIRED or (run.mode == EVALUATION and run.reason == "expired")
    last_day = max(last_days) if run.reason == "expired" else last_days.closed
    outcome = game.outcome(replayed, run.elapsed)
    if outcome.status == PLAYING and (was_cut_off or (run.day and run.day <= last_day)):
        outcome = outcome._replace(status="failed", reason="expired")
    for name, value in outcome._asdict().items():
        if getattr(run, name) != value:
            raise ValueError(
                f"its {name} is stored as {getattr(run, name)}, but works out as {value}"
            )
    state = game.restore(from_json(run.state))
    if state != replayed._replace(**{name: getattr(state, name) for name in game.unrecorded}):
        raise ValueError("its state does not follow from its actions")


def _of_player(sql: Connection, player_id: int) -> Iterator[str]:
    try:
        expected = standings.expected_days(sql, players.get(sql, player_id))
        boards, spans = {each.board for each in expected}, standings.spans(sql)
        for board, period in product(boards, spans):
            if total := standings.expected_total(sql, player_id, board, period, spans[period]):
                expected.add(total)
    except _NONSENSE:
        yield f"player {player_id}: their standings cannot be worked out"
        return
    made = {month.period for month in months.kept(sql) if month.is_made_for(player_id)}
    unread = set(months.PERIODS) - made
    wrong = expected ^ integrity.standings_of(sql, player_id)
    for board, period in sorted({(s.board, s.period) for s in wrong if s.period not in unread}):
        yield f"player {player_id}: the {board} standing for {period} does not follow from the runs"


def rebuild_standings(arena: Arena) -> None:
    """Make the boards again, a player at a time so that a running arena is not held up."""
    with arena.database.read() as sql:
        player_ids = integrity.player_ids(sql)
    for player_id in player_ids:
        with arena.database.write() as sql:
            if player := players.find(sql, "id", player_id):
                standings.update_all(sql, player)
    with arena.database.read() as sql:
        miscounted = list(integrity.miscounted_rankings(sql))
    for ranking in miscounted:
        with arena.database.write() as sql:
            rankings.recut(sql, ranking)
