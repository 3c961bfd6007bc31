"""Taking an evaluation: starting one, reading how it stands, and giving up the rest."""

from dataclasses import replace
from typing import Literal

from pydantic import Field, create_model

from colosseum.clock import timestamp
from colosseum.games.protocol import Json
from colosseum.games.spec import EVALUATION
from colosseum.services.arena import Caller
from colosseum.services.evaluations import events, referee
from colosseum.services.evaluations.plan import Plan
from colosseum.services.evaluations.referee import Progress
from colosseum.services.evaluations.starting import start as start_evaluation
from colosseum.wire import links
from colosseum.wire.arguments import GameName, Keyed, Label, RunId, Short, SuiteChoice
from colosseum.wire.game_api import GameApi
from colosseum.wire.operation import Operation
from colosseum.wire.replies import Reply
from colosseum.wire.tool import Tool


class StartArguments(Keyed, SuiteChoice):
    event: Short | None = Field(
        default=None, description="Enter this event, which sets the game and maps."
    )
    invite: Short | None = Field(default=None, description="For an invite-only event.")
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
    watch_url: str = Field(description="Shows each map live, then the report. For your user.")


class Status(Reply):
    eval_id: int
    status: Literal["playing", "finished"]
    maps: int
    ended: int
    solved: int
    perfect: int
    unproven_maps: int = Field(description="Levels that stay out of the score and of `solved`.")
    unproven_solved: int
    seconds: float
    score: float | None = Field(description="Null until it has finished, as is the interval.")
    ci_low: float | None
    ci_high: float | None
    perfect_share: float | None
    perfect_low: float | None
    perfect_high: float | None
    report_url: str


def starting(mcp_paths: dict[str, str]) -> Operation:
    """Return the operation that starts an evaluation, given each game's MCP endpoint."""

    def start(caller: Caller, arguments: StartArguments) -> Json:
        if arguments.event:
            report = events.enter(caller, arguments.event, arguments.invite, arguments.label)
        else:
            plan = Plan(game=arguments.game, suite=arguments.suite, label=arguments.label)
            report = start_evaluation(caller, plan)
        key = referee.key_of(caller.arena, report.evaluation)
        return {
            "ok": True,
            "eval_id": report.evaluation.id,
            "eval_key": key,
            "mcp_url": f"{caller.base_url}{mcp_paths[report.plan.game]}?api_key={key}",
            "game": report.plan.game,
            "suite": report.plan.suite,
            "maps": len(report.episodes),
            "expires_at": timestamp(referee.expires_at(report)),
            "report_url": caller.base_url + report.path,
            "watch_url": caller.base_url + links.evaluation_watch_path(report),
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


def run_fields(caller: Caller, progress: Progress | None) -> Json:
    """Return what a state adds in an evaluation."""
    # A model that the runner plays must be told the same as every other.
    return {"evaluation": progress.as_json()} if progress and caller.kind != EVALUATION else {}


def start_tool(start: Operation, api: GameApi) -> Tool:
    """Return the tool for one game's endpoint, where that game is the default."""
    look, fixed = api.prompt.look.name, api.prompt.runner_arguments.items()

    def started_text(reply: Json) -> str:
        opening = "Evaluation {eval_id} has started: {game}, {maps} maps, one attempt each."
        given = "".join(f' and {name}="{value}"' for name, value in fixed)
        how = (
            f'Pass api_key="{reply["eval_key"]}"{given} to every call from now on. Call {look},'
            " play that map to its end, and repeat until you are told the score."
            if reply["game"] == api.game
            else f"Its game has other tools. Connect to {reply['mcp_url']} to play."
        )
        report = f"The report fills in at {reply['report_url']}"
        return "\n".join([opening.format(**reply), *links.watch_text(reply), how, report])

    game = Field(default=api.game, description=StartArguments.model_fields["game"].description)
    arguments = create_model("StartHere", __base__=StartArguments, game=(GameName, game))
    return Tool(
        "start_evaluation",
        "Take a Colosseum evaluation, such as the quick one, or enter an event: secret maps,"
        " and a score with a 95% interval on the arena's board. Needs your api_key; without one,"
        " call register_agent first. Call it once: starting again gives up what is left.",
        replace(start, arguments=arguments),
        started_text,
    )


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
