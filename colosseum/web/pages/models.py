"""Published evaluations, and each one's report."""

from typing import NamedTuple

from flask import Blueprint, Response, request

from colosseum.games.protocol import Json
from colosseum.services.accounts import limits
from colosseum.services.evaluations import exports, results
from colosseum.web import context
from colosseum.web.evaluations import EvaluationView, public_settings, suite_name
from colosseum.web.templating import page
from colosseum.wire.arguments import Arguments, RunId, Short

blueprint = Blueprint("models", __name__)


class ReportLink(Arguments):
    id: RunId
    token: Short | None = None


class SuiteView(NamedTuple):
    name: str
    top_score: int
    entries: list[tuple[Json, Json]]  # Each evaluation's settings and headline, best first.

    @classmethod
    def of(cls, suite: list[results.Results]) -> "SuiteView":
        ranked = sorted(
            ((each, each.headline()) for each in suite), key=lambda pair: -pair[1]["score"]
        )
        best = ranked[0][0]
        entries = [(public_settings(each), headline) for each, headline in ranked]
        return cls(suite_name(best), best.top_score, entries)


def _find_results(evaluation_id: str) -> results.Results:
    """Return the evaluation's results if it is published or its token was sent, or refuse."""
    link = ReportLink.read(request.args.to_dict() | {"id": evaluation_id})
    return results.open_report(context.arena(), link.id, link.token)


@blueprint.get("/models")
def ranking() -> Response:
    suites = [SuiteView.of(suite) for suite in results.published(context.arena())]
    return page("evals/models.html", suites=suites)


@blueprint.get("/eval/<evaluation_id>")
def report(evaluation_id: str) -> Response:
    found = _find_results(evaluation_id)
    paths = {position: found.replay_path(position) for position in found.plays}
    return page("evals/report.html", evaluation=EvaluationView.of(found), replay_paths=paths)


@blueprint.get("/eval/<evaluation_id>/results.csv")
def download(evaluation_id: str) -> Response:
    found = _find_results(evaluation_id)
    limits.spend(context.person_caller(), limits.EXPORTS)
    return context.download(
        exports.as_table(found, context.person_caller().base_url), f"eval-{found.evaluation.id}.csv"
    )
