"""Finding the evaluations that go with a run, a suite or another evaluation."""

from colosseum.services.arena import Arena
from colosseum.services.evaluations import comparison, results
from colosseum.services.evaluations.results import Results
from colosseum.store import evaluations
from colosseum.store.evaluations import Episode
from colosseum.store.runs import Run


def of_run(arena: Arena, run: Run) -> tuple[Results, Episode] | None:
    """Return the evaluation and episode that the run was played for, or None."""
    with arena.database.read() as sql:
        evaluation = evaluations.of_player(sql, run.player_id)
        episode = evaluation and evaluations.episode(sql, evaluation.id, run_id=run.id)
    return (results.of(arena, evaluation), episode) if evaluation and episode else None


def listed(arena: Arena) -> list[list[Results]]:
    """Return the published evaluations by suite, with each baseline once."""
    return [_without_twins(suite) for suite in results.published(arena)]


def rivals(report: Results) -> list[Results]:
    """Return the other listed evaluations that this one can be compared with."""
    others = (each for suite in listed(report.arena) for each in suite)
    return [
        each
        for each in others
        if each.evaluation.id != report.evaluation.id and comparison.share_maps(report, each)
    ]


def _without_twins(suite: list[Results]) -> list[Results]:
    """Keep one evaluation of each bot: the newest, preferring a finished one that was run here."""
    best_last = sorted(suite, key=lambda e: (e.is_complete, e.evaluation.origin != "imported"))
    kept = {each.plan.bot: each for each in best_last}
    return [each for each in suite if not each.plan.bot or kept[each.plan.bot] is each]
