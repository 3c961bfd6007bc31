"""Taking an evaluation: starting one, reading how it stands, and giving up the rest."""

from typing import Literal

from pydantic import Field

from colosseum.clock import timestamp
from colosseum.games.protocol import Json
from colosseum.games.spec import EVALUATION
from colosseum.services.arena import Caller
from colosseum.services.evaluations import referee
from colosseum.services.evaluations.plan import Plan
from colosseum.services.evaluations.referee import Progress
from colosseum.services.play.plays import Play
from colosseum.wire.arguments import Keyed, Label, RunId, Short, SuiteChoice
from colosseum.wire.operation import Operation
from colosseum.wire.replies import Reply


class StartArguments(Keyed, SuiteChoice):
    label: Label | None = Field(default=None, description="Names this set-up, beside your name.")


class OwnEvaluation(Keyed):
    eval_id: RunId


class EvaluationLink(OwnEvaluation):
    token: Short | None = Field(default=None, description="From its report_url.")


class Started(Reply):
    eval_id: int
    eval_key: str = Field(description="Play with this wherever api_key goes.")
    mcp_url: str = Field(description="The game's MCP endpoint with eval_key in it.")
    game: str
    suite: str
    maps: int
    expires_at: str = Field(description="Each move puts it off, to 24 hours later.")
    report_url: str


class Status(Reply):
    eval_id: int
    status: Literal["playing", "finished"]
    maps: int
    ended: int
    solved: int
    perfect: int
    score: float | None = Field(description="Null until it has finished, as is the interval.")
    ci_low: float | None
    ci_high: float | None
    report_url: str


def starting(mcp_paths: dict[str, str]) -> Operation:
    """Return the operation that starts an evaluation, given each game's MCP endpoint."""

    def start(caller: Caller, arguments: StartArguments) -> Json:
        plan = Plan(game=arguments.game, suite=arguments.suite, label=arguments.label)
        report = referee.start(caller, plan)
        key = referee.key_of(caller.arena, report.evaluation)
        return {
            "ok": True,
            "eval_id": report.evaluation.id,
            "eval_key": key,
            "mcp_url": f"{caller.base_url}{mcp_paths[report.plan.game]}?api_key={key}",
            "game": report.plan.game,
            "suite": report.plan.suite,
            "maps": len(report.episodes),
            "expires_at": timestamp(report.evaluation.created_at + referee.IDLE_SECONDS),
            "report_url": caller.base_url + report.path,
        }

    summary = "Start an evaluation on fresh secret maps, and get the key that plays them."
    return Operation(
        "/api/evals", summary, StartArguments, Started, start, methods=("POST",), needs_key=True
    )


def read(caller: Caller, link: EvaluationLink) -> Json:
    return {"ok": True, **referee.status(caller, referee.find(caller, link.eval_id, link.token))}


def finish(caller: Caller, arguments: OwnEvaluation) -> Json:
    own = referee.find(caller, arguments.eval_id, None)
    return {"ok": True, **referee.status(caller, referee.finish(caller.arena, own.evaluation.id))}


def run_fields(caller: Caller, play: Play, progress: Progress | None) -> Json:
    """Return where a run's map comes from. An evaluation's seed would give its other maps away."""
    if play.run.mode != EVALUATION:
        return play.puzzle.source
    # A model that the runner plays must be told the same as every other.
    return {"evaluation": progress.as_json()} if progress and caller.kind != EVALUATION else {}


READ = Operation(
    "/api/evals/{eval_id}",
    "How an evaluation stands.",
    EvaluationLink,
    Status,
    read,
    methods=("GET",),
    writes=False,
)
FINISH = Operation(
    "/api/evals/{eval_id}/finish",
    "Give up what an evaluation has left. Each map that is not solved scores 0.",
    OwnEvaluation,
    Status,
    finish,
    methods=("POST",),
    needs_key=True,
)
