"""An operation offered to a model: a name, a flat schema and replies in words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from colosseum.errors import Refusal
from colosseum.games.protocol import PLAYING, Json
from colosseum.games.spec import EVALUATION
from colosseum.services.arena import Caller
from colosseum.services.play import images, replays
from colosseum.wire.operation import Operation


class Answer(NamedTuple):
    text: str  # Complete on its own.
    reply: Json  # What REST would have said.
    image: bytes | None = None


@dataclass(frozen=True)
class Tool:
    name: str
    description: str  # With no live numbers, which would break prompt caches.
    operation: Operation
    words: Callable[[Json], str]
    state_words: Callable[[Json], str] | None = None  # For a refusal that carries a state.

    @cached_property
    def schema(self) -> Json:
        """The arguments, one plain type each: clients trip over unions, nulls and references."""
        full = self.operation.arguments.model_json_schema()
        properties = {name: _flat(field) for name, field in full["properties"].items()}
        return object_schema(properties, full.get("required", []))

    def call(self, caller: Caller, values: Mapping[str, Any]) -> Answer:
        try:
            reply = self.operation.call(caller, values)
        except Refusal as refusal:
            if refusal.status >= 500 and caller.kind == EVALUATION:  # Not the model's mistake.
                raise
            text = f"{refusal.code}: {refusal.message}"
            if self.state_words and (state := refusal.details.get("state")):
                text += "\n" + self.state_words(state)
            return Answer(text, refusal.reply(), _image(caller, refusal.details.get("state", {})))
        return Answer(self.words(reply) + _evaluation_text(reply), reply, _image(caller, reply))


class Toolbox(NamedTuple):
    name: str
    instructions: str
    tools: dict[str, Tool]

    def with_tool(self, tool: Tool) -> "Toolbox":
        return self._replace(tools=self.tools | {tool.name: tool})


def object_schema(properties: Json, required: list[str]) -> Json:
    """Return a tool's schema. Providers refuse one with no properties, so that gets a spare."""
    spare = {"note": {"type": "string", "description": "Not needed: leave it out."}}
    return {"type": "object", "properties": properties or spare, "required": required}


def _evaluation_text(reply: Json) -> str:
    """Say where a state lies in its evaluation, and what follows its end."""
    state = reply.get("state", reply)
    if "evaluation" not in state:
        return ""
    where = "\nEvaluation map {map_number} of {maps}".format(**state["evaluation"])
    if state["status"] == PLAYING:
        return f"{where}, run_id {state['run_id']}. You have one attempt."
    if state["evaluation"]["maps"] == 1:
        return f"{where} is over."
    return f"{where} is over. Read the state with the same key, for the next map or your score."


def _image(caller: Caller, state: Json) -> bytes | None:
    """Return the picture that the state's `image_url` would fetch."""
    if "image_url" not in state:
        return None
    return images.frame_png(replays.find(caller, state["run_id"], None).play, state["frame"])


def _flat(field: Json) -> Json:
    """Keep a union's first member, which the arguments' models make the plainest."""
    while "anyOf" in field:
        field = field["anyOf"][0] | {key: value for key, value in field.items() if key != "anyOf"}
    dropped = ("title", "format")  # Providers refuse the formats that they do not know.
    return {key: value for key, value in field.items() if key not in dropped and value is not None}
