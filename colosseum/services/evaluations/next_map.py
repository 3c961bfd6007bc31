"""Which map an evaluation's key gets when it reads the state."""

from functools import partial

from colosseum.errors import Refusal
from colosseum.games.protocol import PLAYING
from colosseum.games.registry import rules_of
from colosseum.games.spec import Mode
from colosseum.phrases import phrase, sentences
from colosseum.services import days
from colosseum.services.accounts import keys
from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations import episodes, referee, results, suites
from colosseum.services.evaluations.plan import Plan
from colosseum.services.evaluations.results import Results
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.store import entries, evaluations, runs
from colosseum.store.entries import Entry
from colosseum.store.evaluations import Episode, Evaluation
from colosseum.store.players import Player


def open_map(caller: Caller, player: Player, mode: Mode, number: int | None) -> Play:
    """Return the evaluation's open map, or that of `number`, or the next; or refuse at the end."""
    arena = caller.arena
    with arena.database.read() as sql:
        evaluation = evaluations.of_player(sql, player.id)
        assert evaluation is not None
        entry, current = entries.get(sql, evaluation.id), runs.get(sql, player.run_id)
    _require_mode(episodes.plan_of(evaluation), mode)
    calendar = days.calendar(arena)
    is_over = entry and (entry.finished_at or referee.time_is_up(arena, entry, calendar))
    if current and current.status == PLAYING and not (is_over or (number and not caller.only_run)):
        return plays.load(arena, player, current)
    if entry is None:  # A lent key, whose one map is over.
        raise Refusal("no_attempts_left", "Your map is over, and this key opens no other.", 402)
    if is_over and not (entry.finished_at or calendar.watch.believed):
        raise Refusal("event_not_open", phrase("By the arena's clock, the event has ended."), 403)
    if is_over:
        raise _over(caller, referee.finish(arena, evaluation.id))
    return _open_next(caller, evaluation, entry, number)


def make_ahead(arena: Arena, evaluation: Evaluation, episode: Episode) -> None:
    """Start making the episode's map, so that it is ready when it is asked for."""
    rules = rules_of(episodes.plan_of(evaluation).game, evaluation.rules_version)
    arena.jobs.ahead(partial(suites.puzzle_of, arena, rules, episode.task))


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
        make_ahead(arena, evaluation, later[0])
    return play


def _over(caller: Caller, report: Results) -> Refusal:
    """Return the refusal that follows the last map, which carries the result."""
    result = referee.status(caller, report) | {"id": report.evaluation.id}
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
