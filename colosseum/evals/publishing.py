"""Making an evaluation public, and exporting one."""

import json
from collections.abc import Iterator

from colosseum.errors import Refusal
from colosseum.evals import results, runner
from colosseum.evals.plan import Plan
from colosseum.evals.players import bot_player
from colosseum.evals.results import Results
from colosseum.games.protocol import Json
from colosseum.services.admin.operator import Operator
from colosseum.store import evaluations
from colosseum.text import as_csv


def publish(operator: Operator, report: Results) -> None:
    """The baselines on its suite are played and published with it, where they are missing."""
    arena, evaluation = operator.arena, report.evaluation
    if len(report.scored) < len(report.episodes):
        advice = f"Finish it with `colosseum eval --resume {evaluation.id}`."
        raise Refusal("unfinished", f"Evaluation {evaluation.id} has maps left. {advice}")
    present = {each.plan.bot for each in (*_published_beside(report), report)}
    suite = report.plan.model_dump(include={"game", "suite", "seed", "tiers"})
    for bot in (bot for bot in report.plan.spec.exam.bots if bot not in present):
        plan = Plan(bot=bot, **suite)
        baseline = runner.create(arena, plan, [episode.task for episode in report.episodes])
        for _ in runner.play(arena, baseline, bot_player(plan), concurrency=1):
            pass
        operator.set_published(baseline.id, True)
    operator.set_published(evaluation.id, True)


def unpublish(operator: Operator, report: Results) -> list[Results]:
    """Unlist the evaluation. Returns whatever still shows its suite's seed and maps.

    The baselines go with the suite's last model, since they would keep its answers public.
    """
    with operator.arena.database.write():
        operator.set_published(report.evaluation.id, False)
        left = _published_beside(report)
        if any(not each.plan.bot for each in left):
            return left
        for baseline in left:
            operator.set_published(baseline.evaluation.id, False)
    return []


def _published_beside(report: Results) -> list[Results]:
    suite_hash = report.evaluation.suite_hash
    suites = results.published(report.arena)
    return next((suite for suite in suites if suite[0].evaluation.suite_hash == suite_hash), [])


def export(report: Results, file_type: str) -> bytes:
    """One row an episode. Only JSONL has room for the transcripts."""
    rows = list(_rows(report))
    if file_type == "csv":
        return as_csv(list(rows[0]), rows)
    talks, settings = transcripts(report), report.provenance()
    lines = (row | {"settings": settings, "transcript": talks[n]} for n, row in enumerate(rows))
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def transcripts(report: Results) -> list[list[Json]]:
    with report.arena.database.read() as sql:
        return [json.loads(text) for text in evaluations.transcripts(sql, report.evaluation.id)]


def _rows(report: Results) -> Iterator[Json]:
    kept = ("score", "ending", "error", "turns", "input_tokens", "output_tokens", "seconds")
    for episode in report.episodes:
        play = report.plays.get(episode.position)
        yield {
            "evaluation": report.evaluation.id,
            "player": report.evaluation.name,
            "map": episode.label,
            "tier": episode.tier or None,
            **{name: getattr(episode, name) for name in kept},
            "steps": play and play.run.steps,
            "optimal": play and report.plan.spec.exam.optimum(play.state),
            "actions": play and play.run.actions,
        }
