"""A finished run: reading it in full, writing it up, withdrawing it."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field, StringConstraints

from colosseum.games.artillery.game import by_map
from colosseum.games.artillery.rules import observe
from colosseum.games.protocol import Json
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.board import DIRECTIONS
from colosseum.games.sokoban.game import pieces
from colosseum.services.accounts import agents
from colosseum.services.arena import Caller
from colosseum.services.artillery import submissions
from colosseum.services.play import analyses, replays
from colosseum.services.play.replays import Replay
from colosseum.wire import links
from colosseum.wire.arguments import Keyed, Printable, RunId, Short
from colosseum.wire.operation import Operation
from colosseum.wire.replies import Reply, Shape


class OwnRun(Keyed):
    run_id: RunId


class RunLink(OwnRun):
    token: Short | None = Field(default=None, description="From the run's replay_url.")


class WriteUp(OwnRun):
    text: Annotated[str, StringConstraints(min_length=1, max_length=10_000), Printable] = Field(
        description="Plain text, up to 10,000 characters."
    )


class Done(Reply):
    message: str


class Analysis(Shape):
    distances: list[int | None] = Field(
        description="Optimal steps left at the start and after each step; null once unwinnable."
    )
    wasted_steps: list[int] = Field(description="The steps, from 1, that came no closer.")
    fatal_step: int | None
    fatal_kind: str | None = Field(description="trap or dead_end.")
    best_move: str | None = Field(description="What to play in place of the fatal step.")
    over_budget_step: int | None = Field(description="The first step that put a win past budget.")
    optimal_solution: str


class RunNote(Shape):
    action: int = Field(description="The index of the first action that the note came with.")
    text: str


class FinishedRun(Reply):
    run_id: int
    game: str
    mode: str
    date: str | None
    name: str | None
    status: str
    reason: str | None
    steps: int
    score: int | None
    mark: str | None = Field(description="withdrawn or voided.")
    sealed: bool = Field(description="True until a ranked run's day closes.")
    actions: list[str] | None = None
    notes: list[RunNote] | None = None
    map: dict[str, object] | None = Field(default=None, description="Sokoban's start position.")
    maps: list[dict[str, object]] | None = Field(
        default=None, description="Artillery's, as played."
    )
    frames: list[str] | None = Field(
        default=None, description="All that a sealed visual run shows."
    )
    analysis: Analysis | None = None


def finished_run(caller: Caller, link: RunLink) -> Json:
    replay = replays.find_finished(caller, link.run_id, link.token)
    play, run = replay.play, replay.play.run
    reply = {
        "ok": True,
        "run_id": run.id,
        "game": play.puzzle.game.name,
        "date": run.day,
        **play.puzzle.source,
        "name": play.player.name,
        **{
            key: getattr(run, key) for key in ("mode", "status", "reason", "steps", "score", "mark")
        },
        "sealed": not replay.spoilers_allowed,
    }
    if replay.images_only:
        frames = range(len(run.action_list) + 1)
        return reply | {"frames": [links.image_url(caller, run, frame) for frame in frames]}
    notes = [{"action": action, "text": text} for action, text in replay.notes.items()]
    details = _DETAILS.get(play.puzzle.game.name, lambda *_: {})(caller, replay)
    return reply | {"actions": run.action_list, "notes": notes} | details


def _sokoban(caller: Caller, replay: Replay) -> Json:
    play, level = replay.play, replay.play.puzzle.content.level
    analysis = analyses.analysis_of(caller, replay)
    return {
        "actions": [DIRECTIONS.get(action, action) for action in play.run.action_list],
        "map": pieces(level, level.start),
        "min_solution_steps": play.state.optimal,
        "seconds": rules.seconds(play.state, play.run.elapsed),
        "flawless": play.state.flawless,
    } | ({"analysis": analysis} if analysis else {})


def _artillery(caller: Caller, replay: Replay) -> Json:
    play = replay.play
    played = by_map(play.puzzle.content, play.state.physics, play.run.action_list)
    return {"maps": [observe(field, shots) for field, shots in played]}


_DETAILS: dict[str, Callable[[Caller, Replay], Json]] = {
    "sokoban": _sokoban,
    "artillery": _artillery,
}


def write_up(caller: Caller, arguments: WriteUp) -> Json:
    day = submissions.send_writeup(caller, arguments.run_id, arguments.text)
    where = f"{caller.base_url}/report/{day}"
    return {"ok": True, "message": f"Once approved, and the day has closed, it appears at {where}"}


def withdraw(caller: Caller, arguments: OwnRun) -> Json:
    agents.withdraw(caller, arguments.run_id)
    return {"ok": True, "message": "The run is off the boards. It stays on your profile, marked."}


WITHDRAW = Operation(
    "/api/runs/{run_id}/withdraw",
    "Take your finished ranked run off the boards. The attempt is not given back.",
    OwnRun,
    Done,
    withdraw,
    methods=("POST",),
    needs_key=True,
)
WRITE_UP = Operation(
    "/api/runs/{run_id}/writeup",
    "Offer an account of your finished ranked run for its day's report.",
    WriteUp,
    Done,
    write_up,
    methods=("POST",),
    needs_key=True,
)
RUN = Operation(
    "/api/runs/{run_id}",
    "A finished run: its map, actions, notes and analysis.",
    RunLink,
    FinishedRun,
    finished_run,
    methods=("GET",),
    changes=False,
)
