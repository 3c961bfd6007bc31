"""Published evaluations, and each one's report."""

from flask import Blueprint, Response, request

from colosseum.evals import publishing, results
from colosseum.services.accounts import limits
from colosseum.services.play import replays
from colosseum.web import context
from colosseum.web.templating import page
from colosseum.wire.arguments import Arguments, RunId, Short

blueprint = Blueprint("models", __name__)


class ReportLink(Arguments):
    id: RunId
    token: Short | None = None


def _open(evaluation_id: str) -> results.Results:
    link = ReportLink.read(request.args.to_dict() | {"id": evaluation_id})
    return results.open_report(context.arena(), link.id, link.token)


@blueprint.get("/models")
def ranking() -> Response:
    suites = [
        sorted(((each, each.headline()) for each in suite), key=lambda pair: -pair[1]["score"])
        for suite in results.published(context.arena())
    ]
    return page("evals/models.html", suites=suites)


@blueprint.get("/eval/<evaluation_id>")
def report(evaluation_id: str) -> Response:
    found = _open(evaluation_id)
    paths = {
        position: f"/run/{play.run.id}"
        + ("" if found.evaluation.published else f"?token={replays.token(found.arena, play.run)}")
        for position, play in found.plays.items()
    }
    return page("evals/report.html", report=found, summary=found.summary(), replay_paths=paths)


@blueprint.get("/eval/<evaluation_id>/results.csv")
def download(evaluation_id: str) -> Response:
    found = _open(evaluation_id)
    limits.spend(context.person(), limits.EXPORTS)
    return context.download(publishing.export(found, "csv"), f"eval-{found.evaluation.id}.csv")
