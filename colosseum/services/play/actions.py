"""Acting on a run. Each request is one transaction, whatever the game or the door."""

from collections.abc import Sequence
from functools import partial
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import Refusal, try_later
from colosseum.games.protocol import MAX_ACTIONS_LENGTH
from colosseum.games.registry import MODES
from colosseum.games.spec import PRACTICE, Mode
from colosseum.phrases import phrase
from colosseum.services import days
from colosseum.services.accounts import keys, referrals
from colosseum.services.arena import Arena, Caller
from colosseum.services.calendar import Calendar
from colosseum.services.evaluations import referee
from colosseum.services.evaluations.referee import Progress
from colosseum.services.play import attempts
from colosseum.services.play.attempts import DayStatus
from colosseum.services.puzzle import Puzzle
from colosseum.services.ranking import standings
from colosseum.services.runs import allowance, plays, puzzles
from colosseum.services.runs.plays import Play
from colosseum.store import best_solves, notes, runs

JITTER = 0.1  # The share of the move interval that is forgiven.
_THROTTLED = [mode.name for mode in MODES.values() if mode.throttled]


class ActionRequest(NamedTuple):
    """What one request asks of a run."""

    game: str
    actions: Sequence[str]  # Played in order, until one is blocked or the run ends.
    run_id: int | None = None  # By default, the player's current run.
    note: str | None = None
    expect_steps: int | None = None  # Where the run is anywhere else, nothing happens.
    expect_inputs: int | None = None
    continue_if_blocked: bool = False  # As separate key presses would.
    mode: Mode | None = None  # Makes the default run the one of this mode that was last seen.


class ActionResult(NamedTuple):
    """What came of a request."""

    play: Play
    applied: int  # Steps made.
    blocked: str | None  # What stopped the batch.
    status: DayStatus | None = None  # Of a ranked run.
    progress: Progress | None = None  # Of an evaluation's.


class Stale(Exception):
    """The run is not where the caller thinks. Each door reports `play` in its own form."""

    def __init__(self, play: Play) -> None:
        self.play = play


class NeverOpened(Exception):
    """The request named a mode in which the player has no run."""


def act(caller: Caller, asked: ActionRequest) -> ActionResult:
    """Apply the actions, store the run and update the standings; or refuse, and change nothing."""
    arena = caller.arena
    calendar = days.calendar(arena)

    def try_once(proven: Puzzle | None, sql: Connection) -> ActionResult | Puzzle:
        play = _playable(caller, sql, asked, calendar)
        if proven and proven.id == play.puzzle.id:
            play = play._replace(puzzle=proven)
        return _advance(arena, sql, play, asked, calendar) if play.puzzle.has_proof else play.puzzle

    done = arena.group_commit.run(partial(try_once, None))
    while isinstance(done, Puzzle):  # Its proof was not loaded, which is too slow for the lock.
        done = arena.group_commit.run(partial(try_once, puzzles.with_proof(arena, done)))
    return done


def _playable(caller: Caller, sql: Connection, asked: ActionRequest, calendar: Calendar) -> Play:
    """Return the run that the request is for, or refuse unless it is open and where expected."""
    player = keys.authenticate(sql, caller, or_evaluation=True)
    if asked.run_id or asked.mode is None:
        run = runs.get(sql, asked.run_id or player.run_id)
    elif (run := attempts.last_seen(sql, player, asked.mode, calendar)) is None:
        raise NeverOpened
    play = plays.if_own(caller, player, asked.game, run)
    if play is None:
        cause = phrase("You have no open run.")
        raise plays.no_active_run(
            plays.no_such(asked.game, asked.run_id) if asked.run_id else cause
        )
    if asked.expect_steps not in (None, play.run.steps):
        raise Stale(play)
    if asked.expect_inputs is not None and asked.expect_inputs != play.inputs:
        raise Stale(play)
    if not plays.is_open(play.run, calendar):
        usual = plays.no_active_run(_why_over(play))
        raise play.puzzle.game.refusal_after_end(play.state) or usual
    return play


def _why_over(play: Play) -> str:
    run = play.run
    if not play.finished:
        return phrase("Run %(id)s is over (lapsed at midnight).", id=run.id)
    return phrase("Run %(id)s is over (%(ending)s).", id=run.id, ending=run.reason or run.status)


def _advance(
    arena: Arena, sql: Connection, play: Play, asked: ActionRequest, calendar: Calendar
) -> ActionResult:
    before, now = play.run, calendar.time_to_record(arena.clock(), play.run.started_at)
    state, made, blocked = play.puzzle.game.apply_all(
        play.puzzle.content, play.state, asked.actions, asked.continue_if_blocked
    )
    progress = referee.progress(sql, play)
    if entry := progress.entry if progress else None:
        referee.require_time_left(arena, entry, calendar)
    # A client that talks as much as the daily game allows must still be able to play on.
    has_room = entry is None or before.note_bytes < referee.NOTE_BYTES_A_RUN
    note = asked.note if made and has_room else None
    actions = ",".join([before.actions, *made] if before.actions else made)
    note_bytes = before.note_bytes + len((note or "").encode())
    _require_room(play, actions, note_bytes)
    _throttle(arena, sql, play, now, calendar.closed)
    started_at = now if before.started_at is None else before.started_at
    columns = plays.state_columns(play.puzzle, state, max(0.0, now - started_at))
    columns |= {"actions": actions, "note_bytes": note_bytes}
    after = runs.update(sql, before, started_at=started_at, moved_at=now, **columns)
    if note:
        notes.add(sql, before.id, len(before.action_list), note)
    if before.mode == PRACTICE:
        allowance.after_move(sql, before, after)
    play = Play(play.player, after, play.puzzle, state)
    if play.finished:
        best_solves.offer(sql, play.puzzle.id, play.puzzle.game.record_attempt(state))
    if progress and entry:
        referee.after_move(arena, sql, entry, progress.position, play)
    status = _rank(sql, play, calendar, first_move=before.started_at is None)
    return ActionResult(play, max(0, after.steps - before.steps), blocked, status, progress)


def _require_room(play: Play, actions: str, note_bytes: int) -> None:
    """Refuse a run that has outgrown its room. A full one can still be given up."""
    if len(actions.removesuffix(f",{play.puzzle.game.resignation}")) > MAX_ACTIONS_LENGTH:
        message = phrase("This run has no room for more moves. Start a new one.")
        raise Refusal("run_too_long", message)
    if play.run.mode == PRACTICE and note_bytes > allowance.NOTE_BYTES_A_RUN:
        raise Refusal("run_too_long", "This run has no room for more notes. Move without one.")


def _throttle(arena: Arena, sql: Connection, play: Play, now: float, closed: str) -> None:
    """Refuse an agent's ranked move that comes too soon after its last."""
    interval = arena.settings.move_interval
    applies = interval and play.player.kind == "agent" and play.run.mode in _THROTTLED
    if not applies or play.run.started_at is None:
        return
    since = now - runs.last_move(sql, play.player.id, _THROTTLED, closed, now)
    if since < interval * (1 - JITTER):
        raise try_later(
            "move_too_fast",
            f"Ranked play takes one request every {interval:g} s. Wait {interval - since:.2f} s"
            " and send it again; `moves` takes many steps in one request.",
            429,
            interval - since,
        )


def _rank(sql: Connection, play: Play, calendar: Calendar, first_move: bool) -> DayStatus | None:
    """Bring a ranked run's standings up to date, and return where its player stands."""
    if play.run.day is None:
        return None
    mode = MODES[play.run.mode]
    result = play.puzzle.game.result(play.state, play.run.elapsed)
    if first_move or result:
        standings.update(sql, play.player, mode, play.run.day)
    if result and mode.rewards_referrer:
        referrals.reward(sql, play.player, calendar.today)
    return attempts.status_on(sql, play.player, mode, play.run.day, calendar.today)
