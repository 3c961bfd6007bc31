"""A finished run: reading it in full, writing it up, withdrawing it."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field, StringConstraints, create_model

from colosseum.games.protocol import Json
from colosseum.services.arena import Caller
from colosseum.services.community import own_runs
from colosseum.services.play import analyses, replays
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
    frames: list[str] | None = Field(
        default=None, description="All that a sealed visual run shows."
    )


def finished_run(caller: Caller, link: RunLink) -> Json:
    replay = replays.find_finished(caller, link.run_id, link.token)
    play, run = replay.play, replay.play.run
    reply = {
        "ok": True,
        "run_id": run.id,
        "game": play.puzzle.game.name,
        "date": run.day,
        **play.source,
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
    details = play.puzzle.game.details(
        play.puzzle.content, play.state, run.action_list, run.elapsed
    )
    if analysis := analyses.analysis_of(caller, replay):
        details["analysis"] = analysis
    return reply | {"actions": run.action_list, "notes": notes} | details


def write_up(caller: Caller, arguments: WriteUp) -> Json:
    day = own_runs.send_writeup(caller, arguments.run_id, arguments.text)
    where = f"{caller.base_url}/report/{day}"
    return {"ok": True, "message": f"Once approved, and the day has closed, it appears at {where}"}


def withdraw(caller: Caller, arguments: OwnRun) -> Json:
    own_runs.withdraw(caller, arguments.run_id)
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


def reading(details: Sequence[type[Shape]]) -> Operation:
    """Return the operation that reads a finished run, whose reply has each game's fields."""
    bases: tuple[type[Shape], ...] = (FinishedRun, *(each for each in details if each is not Shape))
    return Operation(
        "/api/runs/{run_id}",
        "A finished run: its map, actions, notes and analysis.",
        RunLink,
        create_model("FinishedRun", __base__=bases),
        finished_run,
        methods=("GET",),
        writes=False,
    )
