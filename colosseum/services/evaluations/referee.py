"""Refereeing an evaluation that a player takes on a server: its time, its scores and its end."""

import math
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import Refusal, unless_unavailable
from colosseum.games.protocol import PLAYING, Json
from colosseum.games.spec import EVALUATION
from colosseum.phrases import phrase
from colosseum.services import days
from colosseum.services.accounts import keys
from colosseum.services.arena import Arena, Caller
from colosseum.services.calendar import Calendar
from colosseum.services.evaluations import episodes, results
from colosseum.services.evaluations.results import Results
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.store import entries, evaluations, events, players, runs
from colosseum.store.entries import Entry
from colosseum.store.evaluations import Episode, Evaluation
from colosseum.store.runs import Run

IDLE_SECONDS = 86400  # With no move for this long, what is left is given up.
NOTE_BYTES_A_RUN = 32 * 1024


class Progress(NamedTuple):
    """Where a run lies in its evaluation."""

    position: int
    evaluation_id: int
    entry: Entry | None

    def as_json(self) -> Json:
        """Return it for the player. To a lent key, its one run is the whole evaluation."""
        number, maps = (self.position + 1, self.entry.maps) if self.entry else (1, 1)
        return {"id": self.evaluation_id, "map_number": number, "maps": maps}


def expires_at(report: Results) -> float:
    with report.arena.database.read() as sql:
        entry = entries.get(sql, report.evaluation.id)
    assert entry is not None
    return entry.expires_at


def expiry(active_at: float, closes_at: float | None) -> float:
    """Return when an entry that was last active then is given up."""
    return min(active_at + IDLE_SECONDS, closes_at or math.inf)


def key_of(arena: Arena, evaluation: Evaluation) -> str:
    """Return a hosted evaluation's key. It is derived, so its owner can be told it again."""
    return keys.KEY_PREFIX + arena.sign("entry key", f"{evaluation.id}/{evaluation.created_at}")


def progress(sql: Connection, play: Play) -> Progress | None:
    """Return where a run lies in its evaluation, or None for any other run."""
    found = play.run.mode == EVALUATION and entries.of_run(sql, play.player.id, play.run.id)
    return Progress(*found) if found else None


def require_time_left(arena: Arena, entry: Entry, calendar: Calendar) -> None:
    if time_is_up(arena, entry, calendar):
        raise plays.no_active_run(phrase("The time for evaluation %(id)s is up.", id=entry.id))


def after_move(arena: Arena, sql: Connection, entry: Entry, position: int, play: Play) -> None:
    """Give the entry more time, score a run that has ended, and finish after the last."""
    now = play.run.moved_at or 0.0
    _extend(sql, entry, now)
    if play.finished:
        _score(sql, entry.id, position, play, now, None)
        _after_map(arena, sql, entry)


def give_up(arena: Arena, evaluation_id: int, position: int) -> None:
    """End a map with what it has scored, unless it has ended, and finish after the last."""
    with arena.database.write() as sql:
        entry = entries.get(sql, evaluation_id)
        episode = evaluations.episode(sql, evaluation_id, position=position)
        if entry and episode and episode.score is None:
            _extend(sql, entry, now := arena.clock())
            _give_up(arena, sql, entry.id, episode, now)
            _after_map(arena, sql, entry)


def _extend(sql: Connection, entry: Entry, active_at: float) -> None:
    expires_at = expiry(active_at, entry.closes_at)
    if expires_at > entry.expires_at + 60:  # Not at every move, which would write another page.
        entries.update(sql, entry, expires_at=expires_at)


def _after_map(arena: Arena, sql: Connection, entry: Entry) -> None:
    if not evaluations.has_unscored(sql, entry.id):
        finish(arena, entry.id)
    elif entry.event_id:
        refresh(arena, sql, entry)


def refresh(arena: Arena, sql: Connection, entry: Entry) -> None:
    """Work an entry's figures out again from its episodes."""
    evaluation = evaluations.get(sql, entry.id)
    assert evaluation is not None
    entries.update(sql, entry, **results.of(arena, evaluation).entry_figures())


def set_voided(arena: Arena, sql: Connection, run: Run, voided: bool) -> bool:
    """Make a finished run of an entry score nothing, or undo that. Says if it was one."""
    found = entries.of_run(sql, run.player_id, run.id)
    position, _, entry = found or (0, 0, None)
    if entry is None or run.status == PLAYING:
        return False
    run = runs.update(sql, run, mark="voided" if voided else None)
    points = episodes.points_of(plays.load(arena, players.get(sql, run.player_id), run))
    evaluations.rescore(sql, entry.id, position, points)
    if entry.has_figures:
        refresh(arena, sql, entry)
    return True


def finish(arena: Arena, evaluation_id: int) -> Results:
    """Give up what a hosted evaluation has left, put it on its board and open its report."""
    with arena.database.write() as sql:
        evaluation, entry = evaluations.get(sql, evaluation_id), entries.get(sql, evaluation_id)
        assert evaluation is not None and entry is not None
        if entry.finished_at is None:
            now = min(arena.clock(), entry.expires_at)
            for episode in episodes.pending(arena, evaluation):
                _give_up(arena, sql, evaluation.id, episode, now)
            refresh(arena, sql, entries.update(sql, entry, finished_at=now))
            # An event's entries share their maps, so they open together at its end.
            evaluation = evaluations.update(sql, evaluation, published=entry.event_id is None)
        return results.of(arena, evaluation)


def finish_overdue(arena: Arena) -> None:
    """Finish the entries and settle the events whose time is up, once the clock is believed."""
    if not days.calendar(arena).watch.believed:
        return
    with arena.database.read() as sql:
        overdue = entries.due(sql, now := arena.clock())
        ended = [event for event in events.unsettled(sql) if event.ends_at <= now]
    with unless_unavailable():
        for entry in overdue:
            finish(arena, entry.id)
        for event in ended:
            settle(arena, event.id)


def settle(arena: Arena, event_id: int) -> None:
    """Open an event's answers, unless its end has just been moved."""
    with arena.database.write() as sql:
        event = events.find(sql, id=event_id)
        if event and not event.settled and event.ends_at <= arena.clock():
            for entry, evaluation in events.entries(sql, event.id):
                if entry.finished_at is None:
                    finish(arena, entry.id)
                evaluations.update(sql, evaluation, published=True)
            events.update(sql, event, settled=True)


def find(caller: Caller, evaluation_id: int, token: str | None) -> Results:
    """Return a hosted evaluation to its owner, its own key or its report's token; or refuse."""
    arena = caller.arena
    finish_overdue(arena)
    with arena.database.read() as sql:
        evaluation, entry = evaluations.get(sql, evaluation_id), entries.get(sql, evaluation_id)
        if evaluation and entry and results.has_token(arena, evaluation, token):
            return results.of(arena, evaluation)
        player = None if token else keys.authenticate(sql, caller, or_evaluation=True)
        if evaluation and entry and player and player.id in (entry.owner_id, evaluation.player_id):
            return results.of(arena, evaluation)
    message = phrase("You have no evaluation %(id)s.", id=evaluation_id)
    raise Refusal("unknown_evaluation", message, 404)


def status(caller: Caller, report: Results) -> Json:
    """Return how a hosted evaluation stands."""
    return {
        "eval_id": report.evaluation.id,
        "status": "finished" if report.is_complete else PLAYING,
        "maps": len(report.episodes),
        **report.entry_figures(),
        **({} if report.is_complete else dict.fromkeys(results.INTERVAL)),
        "report_url": caller.base_url + report.path,
    }


def time_is_up(arena: Arena, entry: Entry, calendar: Calendar) -> bool:
    """Say whether moves must stop. An event's end holds even while the clock is doubted."""
    return arena.clock() >= (
        entry.expires_at if calendar.watch.believed else entry.closes_at or math.inf
    )


def _give_up(
    arena: Arena, sql: Connection, evaluation_id: int, episode: Episode, now: float
) -> None:
    if run := runs.get(sql, episode.run_id):
        run = runs.update(sql, run, status="failed", reason="expired")
        play = plays.load(arena, players.get(sql, run.player_id), run)
        _score(sql, evaluation_id, episode.position, play, now, "given_up")
    else:
        evaluations.update_episode(sql, evaluation_id, episode.position, score=0, ending="unopened")


def _score(
    sql: Connection, evaluation_id: int, position: int, play: Play, now: float, ending: str | None
) -> None:
    seconds = max(0.0, now - play.run.opened_at)
    evaluations.update_episode(sql, evaluation_id, position, seconds=seconds)
    episodes.score(sql, evaluation_id, position, play, ending)
