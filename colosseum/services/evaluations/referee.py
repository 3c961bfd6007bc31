"""Refereeing an evaluation that a player takes on a server, on fresh secret maps."""

import math
import secrets
from collections.abc import Sequence
from functools import partial
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import Refusal, unless_unavailable
from colosseum.games.protocol import PLAYING, Json
from colosseum.games.registry import rules_of
from colosseum.games.spec import EVALUATION, Mode
from colosseum.phrases import phrase, sentences
from colosseum.services import days
from colosseum.services.accounts import keys, limits
from colosseum.services.arena import Arena, Caller
from colosseum.services.calendar import Calendar
from colosseum.services.evaluations import episodes, results, suites
from colosseum.services.evaluations.plan import Plan
from colosseum.services.evaluations.results import Results
from colosseum.services.runs import bulk, plays
from colosseum.services.runs.plays import Play
from colosseum.store import entries, evaluations, events, players, runs
from colosseum.store.entries import Entry
from colosseum.store.evaluations import Episode, Evaluation, Task
from colosseum.store.events import Event
from colosseum.store.players import Player
from colosseum.store.runs import Run

IDLE_SECONDS = 86400  # With no move for this long, what is left is given up.
KEPT_A_PLAYER = 10  # Besides the latest of each suite.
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


def start(caller: Caller, plan: Plan) -> Results:
    """Start an evaluation for the caller, and finish any that they have open of that suite."""
    arena = caller.arena
    suites.require_known(plan.spec, plan.suite)
    plan = plan.model_copy(update={"seed": secrets.token_hex(16)})
    tasks = suites.tasks(arena, plan)
    with bulk.write(arena) as sql:
        owner = keys.authenticate(sql, caller)
        limits.spend(caller, limits.EVALUATIONS)
        taken = entries.of_suites(sql, owner.id)
        earlier = [e for e, _ in taken if (e.game, e.suite) == (plan.game, plan.suite)]
        for entry in earlier:
            finish(arena, entry.id)
        attempt = earlier[-1].attempt + 1 if earlier else 1
        evaluation = enter(arena, sql, owner, plan, tasks, attempt)
        _forget_old(sql, taken)
    report = results.of(arena, evaluation)
    _make_ahead(arena, evaluation, report.episodes[0])
    return report


def enter(
    arena: Arena,
    sql: Connection,
    owner: Player,
    plan: Plan,
    tasks: Sequence[Task],
    attempt: int,
    event: Event | None = None,
    **figures: float,
) -> Evaluation:
    """Store a hosted evaluation and its entry."""
    evaluation = episodes.create(arena, plan, tasks, origin="hosted", prompt_version=0)
    key_hash = keys.digest(key_of(arena, evaluation))
    players.update(sql, evaluation.player_id, key_hash=key_hash, status=owner.status)
    columns: Json = {"game": plan.game, "suite": plan.suite, "attempt": attempt, "maps": len(tasks)}
    if event:
        columns |= {"event_id": event.id, "closes_at": event.ends_at}
    now = days.calendar(arena).time_to_record(arena.clock())
    expires_at = expiry(now, event.ends_at if event else None)
    entries.add(
        sql, id=evaluation.id, owner_id=owner.id, expires_at=expires_at, **columns, **figures
    )
    return evaluations.update(sql, evaluation, name=plan.label or "")


def expires_at(report: Results) -> float:
    with report.arena.database.read() as sql:
        entry = entries.get(sql, report.evaluation.id)
    assert entry is not None
    return entry.expires_at


def expiry(active_at: float, closes_at: float | None) -> float:
    return min(active_at + IDLE_SECONDS, closes_at or math.inf)


def key_of(arena: Arena, evaluation: Evaluation) -> str:
    """Return a hosted evaluation's key. It is derived, so its owner can be told it again."""
    return keys.KEY_PREFIX + arena.sign("entry key", f"{evaluation.id}/{evaluation.created_at}")


def open_map(caller: Caller, player: Player, mode: Mode, number: int | None) -> Play:
    """Return the evaluation's open map, or that of `number`, or the next; or refuse at the end."""
    arena = caller.arena
    with arena.database.read() as sql:
        evaluation = evaluations.of_player(sql, player.id)
        assert evaluation is not None
        entry, current = entries.get(sql, evaluation.id), runs.get(sql, player.run_id)
    _require_mode(episodes.plan_of(evaluation), mode)
    is_over = entry and (entry.finished_at or _time_is_up(arena, entry, days.calendar(arena)))
    if current and current.status == PLAYING and not (is_over or (number and not caller.only_run)):
        return plays.load(arena, player, current)
    if entry is None:  # A lent key, whose one map is over.
        raise Refusal("no_attempts_left", "Your map is over, and this key opens no other.", 402)
    if is_over and not (entry.finished_at or days.calendar(arena).watch.believed):
        raise Refusal("event_not_open", phrase("By the arena's clock, the event has ended."), 403)
    if is_over:
        raise _over(caller, finish(arena, evaluation.id))
    return _open_next(caller, evaluation, entry, number)


def progress(sql: Connection, play: Play) -> Progress | None:
    """Return where a run lies in its evaluation, or None for any other run."""
    found = play.run.mode == EVALUATION and entries.of_run(sql, play.player.id, play.run.id)
    return Progress(*found) if found else None


def require_time_left(arena: Arena, entry: Entry, calendar: Calendar) -> None:
    if _time_is_up(arena, entry, calendar):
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


def _time_is_up(arena: Arena, entry: Entry, calendar: Calendar) -> bool:
    """Say whether moves must stop. An event's end holds even while the clock is doubted."""
    return arena.clock() >= (
        entry.expires_at if calendar.watch.believed else entry.closes_at or math.inf
    )


def _require_mode(plan: Plan, mode: Mode) -> None:
    if mode.game != plan.game:
        message = f"This key is for an evaluation in {plan.spec.title}. Play that game with it."
        raise Refusal("eval_key_only", message, 403)
    if mode.view not in ("text", plan.view):
        raise keys.only_its_maps()


def _open_next(caller: Caller, evaluation: Evaluation, entry: Entry, number: int | None) -> Play:
    arena = caller.arena
    report = results.of(arena, evaluation)
    left = [each for each in report.episodes if each.score is None]
    if number and number > len(report.episodes):
        raise Refusal("invalid_map_number", f"Its maps are 1 to {len(report.episodes)}.")
    if not left:
        raise _over(caller, report)
    episode = report.episodes[number - 1] if number else left[0]
    play = episodes.open_run(arena, evaluation, episode, make_current=True)
    later = [each for each in left if each.position > episode.position and not each.run_id]
    if later and not entry.event_id:  # An event's maps are made before its start.
        _make_ahead(arena, evaluation, later[0])
    return play


def _make_ahead(arena: Arena, evaluation: Evaluation, episode: Episode) -> None:
    rules = rules_of(episodes.plan_of(evaluation).game, evaluation.rules_version)
    arena.jobs.ahead(partial(suites.puzzle_of, arena, rules, episode.task))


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


def _over(caller: Caller, report: Results) -> Refusal:
    result = status(caller, report) | {"id": report.evaluation.id}
    words = [phrase("The evaluation is over.")]
    if result["score"] is not None:
        figures = {name: f"{result[name]:.1f}" for name in ("score", "ci_low", "ci_high")}
        words.append(
            phrase(
                "Score %(score)s (95%%: %(ci_low)s to %(ci_high)s) out of %(top)s.",
                top=report.top_score,
                **figures,
            )
        )
    if result["unproven_maps"]:
        words.append(
            phrase("Solved %(unproven_solved)s of %(unproven_maps)s unproven levels.", **result)
        )
    message = sentences(*words, phrase("Report: %(url)s", url=result["report_url"]))
    return Refusal("no_attempts_left", message, 402, evaluation=result)


def _forget_old(sql: Connection, taken: list[tuple[Entry, Evaluation]]) -> None:
    latest = {(entry.game, entry.suite): entry.id for entry, _ in taken}.values()
    for _, evaluation in [pair for pair in taken if pair[0].id not in latest][:-KEPT_A_PLAYER]:
        players.delete(sql, evaluation.player_id)
