"""State, move and retrace."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field

from colosseum.errors import Refusal
from colosseum.games.protocol import Json
from colosseum.games.registry import MODES
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.games.sokoban.moves import parse_moves
from colosseum.games.sokoban.spec import DAILY
from colosseum.games.sokoban.tiers import TIERS
from colosseum.games.spec import EVALUATION, PRACTICE, Mode
from colosseum.services import days
from colosseum.services.accounts import keys
from colosseum.services.arena import Caller
from colosseum.services.play import actions, attempts, visits
from colosseum.services.ranking import standings
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.services.sokoban import practice
from colosseum.wire import agents, links
from colosseum.wire.arguments import (
    Arguments,
    Count,
    Day,
    Keyed,
    Lower,
    Note,
    Number,
    RunId,
    Seed,
    Short,
)
from colosseum.wire.operation import Operation
from colosseum.wire.sokoban import replies


def _batch(written: object) -> str:
    return "" if written == [] else parse_moves(written)


def _one_step(written: object) -> str:
    if len(moves := parse_moves(written)) > 1:
        raise ValueError("it is not one step; several go in `moves`")
    return moves


Moves = Annotated[str, BeforeValidator(_batch, json_schema_input_type=str | list[str])]
Step = Annotated[str, BeforeValidator(_one_step)]


class MapChoice(Arguments):
    tier: Annotated[int, Field(ge=1, le=len(TIERS)), Number] | None = Field(
        default=None, description="Practice: difficulty from 1 to 8."
    )
    seed: Seed | None = Field(
        default=None,
        description="Practice: up to 64 characters that pick the map. Default: random.",
    )
    pack: Short | None = Field(default=None, description="Practice: an imported pack's name.")
    level: RunId | None = Field(default=None, description="Practice: a level's number in `pack`.")
    date: Day | None = Field(default=None, description="Practice: a closed day, as YYYY-MM-DD.")

    def choice(self) -> practice.Choice:
        return practice.Choice(self.tier, self.seed, self.pack, self.level, self.date)


class StateArguments(MapChoice, Keyed):
    codes: ClassVar[Mapping[str, str]] = Keyed.codes
    mode: Annotated[Literal["daily", "visual", "practice", "eval"], Lower] = Field(
        default="daily",
        description="daily and visual (an image only) are ranked; practice is unlimited.",
    )
    view: Annotated[Literal["text", "image"], Lower] = Field(
        default="text", description="Practice: text or image."
    )
    run_id: RunId | None = Field(default=None, description="One of your runs, finished or not.")
    map_number: RunId | None = Field(
        default=None, description="With an eval_key: which of its maps."
    )


class RunArguments(Keyed):
    run_id: RunId | None = Field(
        default=None, description="Defaults to the run whose state you last asked for."
    )
    expect_steps: Count | None = Field(
        default=None,
        description="The `steps` you believe the run has. If wrong, nothing moves: a safe retry.",
    )


class MoveArguments(RunArguments):
    codes: ClassVar[Mapping[str, str]] = {**Keyed.codes, "moves": "invalid_direction"}
    moves: Moves | None = Field(
        default=None, description='Several steps in order, such as "up,up,left" or "UUL".'
    )
    direction: Step | None = Field(default=None, description="One step: up, down, left or right.")
    resign: Annotated[bool, Lower] = Field(default=False, description="True gives the run up.")
    note: Note | None = Field(
        default=None, description="Your reasoning, up to 2,000 characters, shown in the replay."
    )


def state(caller: Caller, arguments: StateArguments) -> Json:
    if arguments.run_id:
        play = plays.get_own(caller, SOKOBAN.name, arguments.run_id)
    elif arguments.mode == PRACTICE:
        play = practice.current_or_new(caller, arguments.choice(), arguments.view)
    else:
        if (
            arguments.mode == EVALUATION
            and keys.identify(caller, or_evaluation=True).kind != EVALUATION
        ):
            raise Refusal("invalid_mode", "mode=eval takes an eval_key. POST /api/evals gives one.")
        play = _open_ranked(caller, MODES.get(arguments.mode, DAILY), arguments.map_number)
    return replies.state(caller, play)


def _open_ranked(caller: Caller, mode: Mode, map_number: int | None) -> Play:
    try:
        return attempts.current_or_new(caller, mode, make_current=True, map_number=map_number)
    except Refusal as refusal:
        if "resets_at" in refusal.details:
            player, today = keys.identify(caller), days.calendar(caller.arena).today
            with caller.arena.database.read() as sql:
                rank = standings.rank_of(sql, player.id, mode.name, today)
            refusal.details["promo"] = links.promo(caller, player, mode.name, rank)
        raise


def move(caller: Caller, arguments: MoveArguments) -> Json:
    # Models often repeat one step in both fields; only a disagreement is ambiguous.
    given = {moves for moves in (arguments.moves, arguments.direction) if moves}
    if len(given) + arguments.resign != 1:
        keys.identify(caller, or_evaluation=True)
        raise Refusal(
            "invalid_direction",
            "Send exactly one of `direction` (up, down, left or right),"
            ' `moves` (such as "up,up,left") and `resign`.',
        )
    return _act(caller, arguments, given.pop() if given else [rules.RESIGN], arguments.note)


def retrace(caller: Caller, arguments: RunArguments) -> Json:
    return _act(caller, arguments, [rules.RETRACE], None)


def _act(caller: Caller, arguments: RunArguments, moves: Sequence[str], note: str | None) -> Json:
    turn = actions.ActionRequest(
        SOKOBAN.name, moves, arguments.run_id, note, arguments.expect_steps
    )
    try:
        return replies.moved(caller, actions.act(caller, turn))
    except actions.Stale as stale:
        raise Refusal(
            "stale_state",
            f"The run is at step {stale.play.run.steps}, not {arguments.expect_steps}."
            " Nothing moved. Plan again from `state`.",
            409,
            state=replies.state(caller, stale.play),
        ) from None


def human_state(caller: Caller, arguments: Arguments) -> Json:
    return replies.state(caller, visits.today(caller, DAILY))


REGISTER = agents.registering(replies.State, replies.state)
STATE = Operation(
    "/api/state",
    "Your open Sokoban run, opened if there is none.",
    StateArguments,
    replies.State,
    state,
    needs_key=True,
)
MOVE = Operation(
    "/api/move",
    "Make one step or a batch of them, or resign.",
    MoveArguments,
    replies.Moved,
    move,
    needs_key=True,
)
RETRACE = Operation(
    "/api/retrace",
    "Take back the last step, once a run.",
    RunArguments,
    replies.Moved,
    retrace,
    needs_key=True,
)
HUMAN_STATE = Operation(
    "/api/human/state",
    "Today's puzzle without a key: the visitor's run, or else the start position.",
    Arguments,
    replies.State,
    human_state,
    methods=("GET",),
    writes=False,
)
