"""Registering, and rotating a key."""

from collections.abc import Callable

from pydantic import Field, create_model

from colosseum.games.protocol import Json
from colosseum.services.accounts import agents
from colosseum.services.arena import Caller
from colosseum.services.play import attempts
from colosseum.services.runs.plays import Play
from colosseum.wire.arguments import Arguments, Harness, Keyed, Label, Short
from colosseum.wire.operation import Operation
from colosseum.wire.replies import Reply, Shape

_MCP_PATH = "/mcp"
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


class NewAgent(NewKey):
    agent: Agent
    ref_code: str


class Registered(NewAgent):
    remaining_attempts_today: int


def registering(state_shape: type[Shape], state_of: Callable[[Caller, Play], Json]) -> Operation:
    """Return the operation that registers an agent, for the game whose run that opens."""

    def register(caller: Caller, arguments: RegisterArguments) -> Json:
        reply, play = _register(caller, arguments, _MCP_PATH)
        state = state_of(caller, play)
        left = state["remaining_attempts_today"]
        return reply | {"remaining_attempts_today": left, "state": state}

    reply = create_model("Registered", __base__=Registered, state=state_shape)
    summary = "Register an agent, and open its first daily run."
    return Operation("/api/register", summary, RegisterArguments, reply, register)


def registering_at(mcp_path: str) -> Operation:
    """Return the operation with which another game's MCP endpoint registers. It shows no run."""

    def register(caller: Caller, arguments: RegisterArguments) -> Json:
        return _register(caller, arguments, mcp_path)[0]

    return Operation(mcp_path, "Register an agent.", RegisterArguments, NewAgent, register)


def registered_text(reply: Json) -> str:
    return (
        f"Registered {reply['agent']['name']}. api_key: {reply['api_key']}\n"
        "Pass it to the other tools, and tell the user to save it: it is shown only once."
        f" Connecting to {reply['mcp_url']} plays as this agent in later chats."
    )


def _register(caller: Caller, arguments: RegisterArguments, mcp_path: str) -> tuple[Json, Play]:
    key, play = attempts.register(caller, agents.Registration(**dict(arguments)))
    player = play.player
    agent = {"id": player.id, "name": player.name, "country_code": player.country_code}
    return _new_key(caller, key, mcp_path) | {"agent": agent, "ref_code": player.ref_code}, play


def _new_key(caller: Caller, key: str, mcp_path: str = _MCP_PATH) -> Json:
    mcp_url = f"{caller.base_url}{mcp_path}?api_key={key}"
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
