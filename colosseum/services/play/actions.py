"""Acting on a run. Each request is one transaction, whatever the game or the door."""

from collections.abc import Callable, Sequence
from functools import partial
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import Refusal, try_later
from colosseum.games.protocol import PLAYING
from colosseum.services import days
from colosseum.services.accounts import keys, referrals
from colosseum.services.arena import Arena, Caller
from colosseum.services.days import Calendar
from colosseum.services.modes import MODES, PRACTICE
from colosseum.services.play import allowance, plays, puzzles
from colosseum.services.play.plays import Play
from colosseum.services.play.puzzles import Puzzle
from colosseum.services.ranking import standings
from colosseum.store import runs
from colosseum.store.players import Player
from colosseum.store.runs import Run

JITTER = 0.1  # The share of the move interval that is forgiven.
MAX_ACTIONS_LENGTH = 20_000  # Characters. Only free undo can reach it.


class Turn(NamedTuple):
    game: str
    actions: Sequence[str]  # Played in order, until one is blocked or the run ends.
    run_id: int | None = None  # By default, the run that the player was last steered to.
    note: str | None = None
    expected: Callable[[Play], bool] = lambda play: True
    continue_if_blocked: bool = False  # As separate key presses would.


class Stale(Exception):
    """The run is not where the caller thinks. Each door reports `play` in its own form."""

    def __init__(self, play: Play) -> None:
        self.play = play


def act(caller: Caller, turn: Turn) -> Play:
    arena = caller.arena
    calendar = days.calendar(arena)

    def attempt(proven: Puzzle | None, sql: Connection) -> Play:
        play = _playable(caller, sql, turn, calendar)
        if proven and proven.id == play.puzzle.id:
            play.puzzle = proven
        if play.puzzle.proven:
            _advance(arena, sql, play, turn, calendar)
        return plays.with_standing(sql, play, calendar)

    play = arena.group_commit.run(partial(attempt, None))
    while not play.puzzle.proven:  # Loading a proof can be slow, so it is done outside the lock.
        play = arena.group_commit.run(partial(attempt, puzzles.proven(arena, play.puzzle)))
    return play


def look(caller: Caller, game: str, run_id: int) -> Play:
    """One of the caller's own runs, finished or not."""
    calendar = days.calendar(caller.arena)
    with caller.arena.database.read() as sql:
        play = _own(caller.arena, sql, keys.authenticate(sql, caller), game, run_id)
        if play is None:
            message = f"You have no {game} run {run_id}. Leave run_id out to get your open run."
            raise Refusal("unknown_run", message, 404)
        if plays.has_lapsed(play.run, calendar):
            raise _no_active_run(f"Run {run_id} lapsed at midnight, and cost you nothing.")
        return plays.with_history(sql, play, calendar)


def own_ranked_run(sql: Connection, player: Player, run_id: int) -> Run:
    """One that has ended."""
    run = runs.get(sql, run_id)
    if run is None or run.player_id != player.id or run.day is None:
        raise Refusal("unknown_run", f"You have no ranked run {run_id}.", 404)
    if run.status == PLAYING:
        raise Refusal("run_not_finished", f"Run {run_id} is still being played. End it first.", 409)
    return run


def _own(
    arena: Arena, sql: Connection, player: Player, game: str, run_id: int | None
) -> Play | None:
    run = runs.get(sql, run_id)
    play = plays.load(arena, player, run) if run and run.player_id == player.id else None
    return play if play and play.puzzle.game.name == game else None


def _playable(caller: Caller, sql: Connection, turn: Turn, calendar: Calendar) -> Play:
    player = keys.authenticate(sql, caller)
    play = _own(caller.arena, sql, player, turn.game, turn.run_id or player.run_id)
    if play is None:
        which = f"no {turn.game} run {turn.run_id}" if turn.run_id else "no open run"
        raise _no_active_run(f"You have {which}.")
    if not turn.expected(play):
        raise Stale(plays.with_history(sql, play, calendar))
    if not plays.is_open(play.run, calendar):
        ending = "lapsed at midnight" if not play.finished else play.run.reason or play.run.status
        raise _no_active_run(f"Run {play.run.id} is over ({ending}).")
    return play


def _no_active_run(cause: str) -> Refusal:
    return Refusal("no_active_run", f"{cause} Read the state to open your next run.")


def _advance(arena: Arena, sql: Connection, play: Play, turn: Turn, calendar: Calendar) -> None:
    before, now = play.run, calendar.time_to_record(arena.clock(), play.run.started_at)
    made = _apply(play, turn)
    actions = ",".join([before.actions, *made] if before.actions else made)
    if len(actions) > MAX_ACTIONS_LENGTH:
        raise Refusal("run_too_long", "This run has no room for more moves. Start a new one.")
    note = turn.note if made else None
    note_bytes = before.note_bytes + len((note or "").encode())
    if before.mode == PRACTICE and note_bytes > allowance.NOTE_BYTES_A_RUN:
        raise Refusal("run_too_long", "This run has no room for more notes. Move without one.")
    _throttle(arena, sql, play, now, calendar.closed)
    started_at = now if before.started_at is None else before.started_at
    columns = plays.state_columns(play.puzzle, play.state, max(0.0, now - started_at))
    play.run = runs.update(
        sql,
        before,
        actions=actions,
        note_bytes=note_bytes,
        started_at=started_at,
        moved_at=now,
        **columns,
    )
    play.applied = max(0, play.run.steps - before.steps)
    if note:
        runs.add_note(sql, before.id, len(before.action_list), note)
    if before.mode == PRACTICE:
        allowance.after_move(sql, before, play.run)
    _rank(sql, play, calendar, first_move=before.started_at is None)


def _apply(play: Play, turn: Turn) -> list[str]:
    """The actions that were made. A blocked one leaves no trace but the game's own counter."""
    game, made = play.puzzle.game, []
    for action in turn.actions:
        play.state, play.blocked = game.apply(play.puzzle.content, play.state, action)
        if not play.blocked:
            made.append(action)
        if (play.blocked and not turn.continue_if_blocked) or game.outcome(
            play.state, 0.0
        ).status != PLAYING:
            break
    return made


def _throttle(arena: Arena, sql: Connection, play: Play, now: float, closed: str) -> None:
    interval, modes = arena.settings.move_interval, [m.name for m in MODES.values() if m.throttled]
    applies = interval and play.player.kind == "agent" and play.run.mode in modes
    if not applies or play.run.started_at is None:
        return
    since = now - runs.last_move(sql, play.player.id, modes, closed, now)
    if since < interval * (1 - JITTER):
        raise try_later(
            "move_too_fast",
            f"Ranked play takes one request every {interval:g} s. Wait {interval - since:.2f} s"
            " and send it again; `moves` takes many steps in one request.",
            429,
            interval - since,
        )


def _rank(sql: Connection, play: Play, calendar: Calendar, first_move: bool) -> None:
    if play.run.day is None:
        return
    mode = MODES[play.run.mode]
    result = mode.game.result(play.state, play.run.elapsed)
    if first_move or result:
        standings.update(sql, play.player, mode, play.run.day)
    if result and mode.rewards_referrer:
        referrals.reward(sql, play.player, calendar.today)
