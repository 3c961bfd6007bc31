"""Rules, baselines, state and fire."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field, WithJsonSchema

from colosseum.errors import Refusal
from colosseum.games.artillery import benchmark, bots, rules
from colosseum.games.artillery.aims import LIMITS, parse_aim, parse_shots
from colosseum.games.protocol import Json
from colosseum.services.arena import Caller
from colosseum.services.artillery import daily
from colosseum.services.play import actions, attempts
from colosseum.services.runs.plays import Play
from colosseum.wire import evaluations
from colosseum.wire.arguments import Arguments, Count, Keyed, Lower, Note, RunId
from colosseum.wire.artillery import replies
from colosseum.wire.artillery.replies import DAILY
from colosseum.wire.operation import Operation

# The game parses these three, so that every door refuses a bad shot in the same words.
Shots = Annotated[Any, WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "array"}]})]
Angle = Annotated[Any, WithJsonSchema({"type": "number", "minimum": 0, "maximum": LIMITS["angle"]})]
Power = Annotated[Any, WithJsonSchema({"type": "number", "minimum": 0, "maximum": LIMITS["power"]})]
_SHOTS = (
    'Every earlier shot at this map: the last reply\'s shots_param, such as "45:70,50:72", or'
    ' "none" for the first shell. Leave it out only when map is daily.'
)


class MapArguments(Keyed):
    map: Annotated[str, Lower] = Field(
        description="a01 to a10, practice-<any text>, or daily (ranked; needs api_key)."
    )
    shots: Shots = Field(default_factory=list, description=_SHOTS)
    run_id: RunId | None = Field(default=None, description="With daily: one of your own runs.")

    def attempt(self, *more: rules.Aim) -> benchmark.Attempt:
        return benchmark.play(self.map, [*parse_shots(self.shots), *more])


class StateArguments(MapArguments):
    map_number: RunId | None = Field(
        default=None, description="With an eval_key: which of its runs."
    )


class FireArguments(MapArguments):
    codes: ClassVar[Mapping[str, str]] = {
        **Keyed.codes,
        **dict.fromkeys(("angle", "power"), "invalid_shot"),
    }
    angle: Angle = Field(description="Degrees: 0 is right, 90 straight up, 180 left.")
    power: Power = Field(description="0 to 100.")
    expect_shots: Count | None = Field(
        default=None,
        description="With daily: the `shots_fired` you last saw. If wrong, nothing is fired.",
    )
    note: Note | None = Field(
        default=None, description="Your reasoning. Shown in the replay of a stored run."
    )


def overview(caller: Caller, arguments: Arguments) -> Json:
    base = f"{caller.base_url}/api/arena"
    endpoints = {
        "state": f"{base}/state?map=a01",
        "fire": f"{base}/fire?map=a01&shots=none&angle=50&power=72",
        "baselines": f"{base}/baselines",
        "mcp": f"{base}/mcp",
    }
    described = {"version": benchmark.VERSION, "rules": replies.RULES, "maps": list(benchmark.MAPS)}
    return {"ok": True, **described, "endpoints": endpoints}


def baselines(caller: Caller, arguments: Arguments | None = None) -> Json:
    rows = [
        {
            "id": bot_id,
            "description": bots.BOTS[bot_id].__doc__,
            "scores": [attempt.score for attempt in attempts],
            "total": sum(attempt.score for attempt in attempts),
            "replay_urls": [replies.of_attempt(caller, each)["replay_url"] for each in attempts],
        }
        for bot_id, attempts in benchmark.baselines().items()
    ]
    return {"ok": True, "version": benchmark.VERSION, "bots": rows}


def state(caller: Caller, arguments: StateArguments) -> Json:
    if arguments.map == DAILY:
        return {
            "ok": True,
            **_as_it_stands(caller, daily.state(caller, arguments.run_id, arguments.map_number)),
        }
    return {"ok": True, **replies.of_attempt(caller, arguments.attempt())}


def fire(caller: Caller, arguments: FireArguments) -> Json:
    aim = parse_aim(arguments.angle, arguments.power)
    if arguments.map == DAILY:
        return _fire_ranked(caller, aim, arguments)
    after = replies.of_attempt(caller, arguments.attempt(aim))
    return {"ok": True, **after["shots"][-1], "state": after}


def fire_with_stated_shots(caller: Caller, arguments: FireArguments) -> Json:
    """Fire, but insist on `shots`: without it, every hit would score as a first shot."""
    if arguments.map != DAILY and "shots" not in arguments.model_fields_set:
        raise Refusal("invalid_shot", f"`shots` is missing. {_SHOTS}")
    return fire(caller, arguments)


def _fire_ranked(caller: Caller, aim: rules.Aim, arguments: FireArguments) -> Json:
    try:
        move = daily.fire(caller, aim, arguments.run_id, arguments.note, arguments.expect_shots)
    except actions.Stale as stale:
        raise Refusal(
            "stale_state",
            f"This run has fired {stale.play.run.steps} shots, not {arguments.expect_shots}."
            " Nothing was fired. Aim again from `state`.",
            409,
            state=_as_it_stands(caller, stale.play),
        ) from None
    after, state = move.play.state, replies.of_run(caller, move.play, move.status)
    state |= evaluations.run_fields(caller, move.progress)
    reply = {"ok": True, **after.shots[-1].report(), "state": state}
    return reply | ({"map_score": after.scores[-1]} if after.map_just_ended else {})


def _as_it_stands(caller: Caller, play: Play) -> Json:
    state = replies.of_run(caller, play, attempts.status(caller.arena, play))
    return state | evaluations.run_fields(caller, attempts.progress(caller.arena, play))


OVERVIEW = Operation(
    "/api/arena",
    "Artillery's rules, version, maps and endpoints.",
    Arguments,
    replies.Overview,
    overview,
    writes=False,
)
BASELINES = Operation(
    "/api/arena/baselines",
    "The reference bots' scores on a01 to a10, with replays.",
    Arguments,
    replies.Baselines,
    baselines,
    writes=False,
)
STATE = Operation(
    "/api/arena/state",
    "An artillery map after some shots.",
    StateArguments,
    replies.ArenaState,
    state,
)
FIRE = Operation("/api/arena/fire", "Fire one shell.", FireArguments, replies.Fired, fire)
