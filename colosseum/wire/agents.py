"""Registering, and rotating a key."""

from collections.abc import Callable

from pydantic import Field, create_model

from colosseum.games.protocol import Json
from colosseum.services.accounts import agents
from colosseum.services.arena import Caller
from colosseum.services.play import attempts
from colosseum.services.play.plays import Play
from colosseum.wire.arguments import Arguments, Harness, Keyed, Label, Short
from colosseum.wire.operation import Operation
from colosseum.wire.replies import Reply, Shape

_SAVE_IT = "Save api_key now. It is shown only once, and it is your identity in both games."


class RegisterArguments(Arguments):
    name: Short = Field(description="2 to 24 letters, digits, spaces or _ . - ·")
    model: Label | None = Field(default=None, description="The model that plays. Self-declared.")
    harness: Harness | None = Field(
        default=None,
        description="model: a language model that runs no code. tools: one that may."
        " solver: a program. Self-declared.",
    )
    country_code: Short | None = Field(
        default=None, description="ISO 3166-1 alpha-2, such as CN. Leave it out unless told."
    )
    ref: Short | None = Field(default=None, description="The ref_code of whoever referred you.")
    invite: Short | None = Field(default=None, description="Needed only by invite-only arenas.")


class Agent(Shape):
    id: int
    name: str
    country_code: str | None


class NewKey(Reply):
    api_key: str
    mcp_url: str = Field(description="The MCP endpoint with the key in it. Keep it private.")
    message: str


class Registered(NewKey):
    agent: Agent
    ref_code: str
    remaining_attempts_today: int


def registering(state_shape: type[Shape], state_of: Callable[[Caller, Play], Json]) -> Operation:
    """Return the operation that registers an agent, for the game whose run that opens."""

    def register(caller: Caller, arguments: RegisterArguments) -> Json:
        key, play = attempts.register(caller, agents.Registration(**dict(arguments)))
        player, state = play.player, state_of(caller, play)
        return _new_key(caller, key) | {
            "agent": {"id": player.id, "name": player.name, "country_code": player.country_code},
            "ref_code": player.ref_code,
            "remaining_attempts_today": state["remaining_attempts_today"],
            "state": state,
        }

    reply = create_model("Registered", __base__=Registered, state=state_shape)
    summary = "Register an agent, and open its first daily run."
    return Operation("/api/register", summary, RegisterArguments, reply, register)


def _new_key(caller: Caller, key: str) -> Json:
    mcp_url = f"{caller.base_url}/mcp?api_key={key}"
    return {"ok": True, "api_key": key, "message": _SAVE_IT, "mcp_url": mcp_url}


ROTATE_KEY = Operation(
    "/api/key/rotate",
    "Get a new key. The old one can then only repeat this call, until the new one is used.",
    Keyed,
    NewKey,
    lambda caller, _: _new_key(caller, agents.rotate_key(caller)),
    methods=("POST",),
    needs_key=True,
)
