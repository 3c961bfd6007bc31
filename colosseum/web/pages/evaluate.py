"""Starting an evaluation, and the lines to paste into the agent that takes it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.games.protocol import Json
from colosseum.phrases import phrase
from colosseum.services.accounts.agents import Registration
from colosseum.services.arena import Caller
from colosseum.services.evaluations import referee, starting
from colosseum.services.evaluations.plan import Plan
from colosseum.services.evaluations.results import Results
from colosseum.web import context, errors
from colosseum.web.evaluations import keyring, views
from colosseum.web.evaluations.keyring import Keyring
from colosseum.web.evaluations.suites import HostedSuite
from colosseum.web.templating import page, redirect
from colosseum.wire import links
from colosseum.wire.arguments import Harness, Label, Short, SuiteChoice
from colosseum.wire.evaluations import StartArguments
from colosseum.wire.registry import APIS, START_EVALUATION

blueprint = Blueprint("evaluate", __name__)


class StartForm(StartArguments):
    name: Short = ""
    model: Label | None = None
    harness: Harness | None = None
    invite: Short | None = None


class StartedView(NamedTuple):
    id: int
    title: str
    suite: HostedSuite
    report_path: str
    is_open: bool

    @classmethod
    def of(cls, report: Results) -> "StartedView":
        suite = HostedSuite.of(report.plan.game, report.plan.suite)
        path = views.path_of(report)
        return cls(report.evaluation.id, report.title, suite, path, not report.is_complete)


@blueprint.get("/evaluate")
def form() -> Response:
    return _form_page(SuiteChoice.read(request.args).model_dump())


@blueprint.post("/evaluate")
def start() -> Response:
    """Start an evaluation, or find the one that an earlier press started."""
    caller, typed = context.agent_caller(context.current_request()), request.form.to_dict()
    operation = replace(START_EVALUATION, arguments=StartForm, handle=_start, needs_key=False)
    try:
        if (ring := Keyring.sent()) is None:
            message = phrase(
                "Your browser did not send the cookie that will hold your keys."
                " Allow this site's cookies, and press again."
            )
            raise Refusal("no_cookie", message)
        started = operation.call(caller, typed)
    except Refusal as refusal:
        if refusal.status >= 429:
            raise
        return _form_page(typed, refusal)
    path = f"/evaluate/{started['eval_id']}{'' if started['is_new'] else '?again'}"
    return ring.with_key(started["eval_key"]).keep(redirect(path))


@blueprint.get("/evaluate/<int:evaluation_id>")
def lines(evaluation_id: int) -> Response:
    ring, report = _own(evaluation_id)
    api = APIS[report.plan.game]
    response = page(
        "evals/started.html",
        started=StartedView.of(report),
        watch_path=links.evaluation_watch_path(report),
        eval_key=referee.key_of(report.arena, report.evaluation),
        agent_key=starting.owners_key(report, ring.secret),
        mcp_path=api.mcp_path,
        look=api.prompt.look.name,
        fixed_arguments=api.prompt.runner_arguments,
        again="again" in request.args,
        days_kept=keyring.DAYS,
    )
    return ring.keep(response)


@blueprint.post("/evaluate/<int:evaluation_id>/finish")
def finish(evaluation_id: int) -> Response:
    _, report = _own(evaluation_id)
    return redirect(views.path_of(referee.finish(report.arena, evaluation_id)))


def _start(caller: Caller, sent: StartForm) -> Json:
    plan, ring = Plan(game=sent.game, suite=sent.suite, label=sent.label), Keyring.sent()
    if ring and "name" in request.form and not sent.api_key:
        agent = Registration(sent.name, model=sent.model, harness=sent.harness, invite=sent.invite)
        report, is_new = starting.register_and_start(caller, agent, ring.secret, plan)
    else:
        report, is_new = starting.start_once(caller, plan)
    eval_key = referee.key_of(caller.arena, report.evaluation)
    return {"eval_id": report.evaluation.id, "eval_key": eval_key, "is_new": is_new}


def _form_page(typed: Json, problem: Refusal | None = None) -> Response:
    ring = Keyring.sent() or Keyring.new()
    response = page(
        "evals/start.html",
        problem.status if problem else 200,
        typed=typed,
        problem=problem and errors.for_people(problem),
        earlier=[StartedView.of(report) for report in _reports(ring)],
    )
    return ring.keep(response)


def _reports(ring: Keyring) -> Iterator[Results]:
    arena = context.arena()
    referee.finish_overdue(arena)
    return filter(None, (starting.of_key(arena, key) for key in ring.eval_keys))


def _own(evaluation_id: int) -> tuple[Keyring, Results]:
    """Return the browser's keyring and an evaluation that is on it, or refuse."""
    ring = Keyring.sent() or Keyring.new()
    for report in _reports(ring):
        if report.evaluation.id == evaluation_id:
            return ring, report
    message = phrase(
        "Only the browser that started this evaluation is shown its key."
        " To see it here, enter the agent's key at /evaluate and choose the same suite."
    )
    raise Refusal("unknown_evaluation", message, 404)
