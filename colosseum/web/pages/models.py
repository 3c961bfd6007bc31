"""Published evaluations, each one's report and transcripts, and comparisons."""

from collections.abc import Iterable
from typing import NamedTuple

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.phrases import phrase
from colosseum.services.accounts import limits
from colosseum.services.evaluations import exports, lookup
from colosseum.services.evaluations.results import Results
from colosseum.web import context
from colosseum.web.evaluations import access, comparisons, costs, transcripts, views
from colosseum.web.evaluations.comparisons import ComparisonView
from colosseum.web.evaluations.views import Entry, EpisodeView, EvaluationView
from colosseum.web.templating import page

blueprint = Blueprint("models", __name__)


class SuiteView(NamedTuple):
    name: str
    seed: str
    top_score: int
    entries: list[Entry]  # Best first.
    plot: costs.CostPlot | None

    @classmethod
    def of(cls, suite: list[Results], page_of_suites: list[list[Results]]) -> "SuiteView":
        others = (each for other in page_of_suites if other is not suite for each in other)
        models_elsewhere = (each for each in others if not each.plan.bot)
        first, entries = suite[0], views.entries(_best_first(suite), models_elsewhere)
        plot = costs.plot(entries, first.top_score)
        return cls(views.suite_name(first), first.plan.seed, first.top_score, entries, plot)


def _best_first(reports: Iterable[Results]) -> list[Results]:
    def sort_key(report: Results) -> tuple[bool, float, float]:
        unproven = report.unproven()
        solved = unproven["solved"] / unproven["plays"] if unproven else 0
        return report.is_complete, report.headline()["score"] or 0, solved

    return sorted(reports, key=sort_key, reverse=True)


@blueprint.get("/models")
def ranking() -> Response:
    listed = lookup.listed(context.arena())
    return page("evals/models.html", suites=[SuiteView.of(suite, listed) for suite in listed])


@blueprint.get("/eval/<evaluation_id>")
def report(evaluation_id: str) -> Response:
    found = access.open_requested(evaluation_id)
    reports = [found] if found.is_sealed else [found, *_best_first(lookup.rivals(found))]
    entries = views.entries(reports)
    on_its_maps = [
        entry
        for entry, each in zip(entries, reports, strict=True)
        if each.evaluation.suite_hash == found.evaluation.suite_hash
    ]
    response = page(
        "evals/report.html",
        evaluation=EvaluationView.of(found),
        entries=entries,
        plot=None if found.owner else costs.plot(on_its_maps, found.top_score),
        only_failures=request.args.get("show") == "failures",
        replay_paths={position: found.replay_path(position) for position in found.plays},
        transcript_paths={
            e.position: views.transcript_path(found, e.position) for e in found.episodes if e.turns
        },
    )
    return access.remember(response, found)


@blueprint.get("/eval/<evaluation_id>/transcript/<int:position>")
def transcript(evaluation_id: str, position: int) -> Response:
    found = access.open_requested(evaluation_id)
    episode = next((each for each in found.episodes if each.position == position), None)
    if episode is None:
        raise Refusal("unknown_episode", phrase("This evaluation has no such play."), 404)
    response = page(
        "evals/transcript.html",
        entry=views.entries([found])[0],
        episode=EpisodeView.of(found, episode),
        replay_path=found.replay_path(position),
        messages=transcripts.of(found, position),
    )
    return access.remember(response, found)


@blueprint.get("/eval/<evaluation_id>/results.csv")
def download(evaluation_id: str) -> Response:
    found = access.open_requested(evaluation_id)
    limits.spend(context.person_caller(), limits.EXPORTS)
    return context.download(
        exports.as_table(found, context.person_caller().base_url), f"eval-{found.evaluation.id}.csv"
    )


@blueprint.get("/compare")
def compare() -> Response:
    """Compare the evaluations in `eval`, each an id or a report's link."""
    names = [name for name in request.args.getlist("eval") if name.strip()]
    opened = map(access.open_named, names) if len(names) <= comparisons.MOST else ()
    reports = list({each.evaluation.id: each for each in opened}.values())
    if len(reports) < 2:
        message = phrase(
            "Choose from 2 to %(most)s different evaluations to compare.", most=comparisons.MOST
        )
        raise Refusal("invalid_eval", message)
    if sealed := next((each.evaluation.id for each in reports if each.is_sealed), None):
        message = phrase("Evaluation %(id)s cannot be compared until it ends.", id=sealed)
        raise Refusal("sealed", message, 403)
    view = ComparisonView.of(reports)
    plot = costs.plot(view.entries, view.top_score)
    return access.remember(page("evals/compare.html", comparison=view, plot=plot), *reports)
