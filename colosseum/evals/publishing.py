"""Making an evaluation public, and taking it down."""

from colosseum.errors import Refusal
from colosseum.evals import bots, prompts, runner
from colosseum.services.admin.operator import Operator
from colosseum.services.evaluations import episodes, results
from colosseum.services.evaluations.plan import SUITE, Plan
from colosseum.services.evaluations.results import Results


def publish(operator: Operator, report: Results) -> None:
    """List the evaluation. Its suite's baselines are played and listed with it, once each."""
    arena, evaluation = operator.arena, report.evaluation
    if not report.is_complete:
        advice = f"Finish it with `colosseum eval --resume {evaluation.id}`."
        raise Refusal("unfinished", f"Evaluation {evaluation.id} has maps left. {advice}")
    others = [each for each in _published_beside(report) if each.evaluation.id != evaluation.id]
    present = {each.plan.bot for each in (*others, report)}
    tasks = [episode.task for episode in report.episodes if episode.epoch == 1]
    versions = {"prompt_version": prompts.VERSION, "rules_version": evaluation.rules_version}
    for bot in (bot for bot in report.eval_spec.bots if bot not in present):
        plan = Plan(bot=bot, **report.plan.model_dump(include=SUITE - {"epochs"}))
        baseline = episodes.create(arena, plan, tasks, **versions)
        for _ in runner.play(arena, baseline, bots.player(plan), concurrency=1):
            pass
        operator.set_published(baseline, True)
    for twin in (each for each in others if each.plan.bot and each.plan.bot == report.plan.bot):
        operator.set_published(twin.evaluation, False)
    operator.set_published(evaluation, True)


def unpublish(operator: Operator, report: Results) -> list[Results]:
    """Unlist the evaluation. Returns whatever still shows its suite's seed and maps.

    The baselines go with the suite's last model, since they would keep its answers public.
    """
    with operator.arena.database.write():
        operator.set_published(report.evaluation, False)
        left = _published_beside(report)
        if any(not each.plan.bot for each in left):
            return left
        for baseline in left:
            operator.set_published(baseline.evaluation, False)
    return []


def _published_beside(report: Results) -> list[Results]:
    suite_hash = report.evaluation.suite_hash
    suites = results.published(report.arena)
    return next((suite for suite in suites if suite[0].evaluation.suite_hash == suite_hash), [])
