"""The version of what a model is told, and the tools as it is offered them.

Any change to what a model sees, in a game's prompt or its tools' words, needs a new VERSION.
"""

from colosseum.games.protocol import Json
from colosseum.wire.eval_prompt import EvalPrompt
from colosseum.wire.tool import Tool, object_schema

VERSION = 2


def tool_schema(prompt: EvalPrompt, tool: Tool) -> Json:
    """Return the tool's own schema, less the arguments that are not the model's to choose."""
    properties = {k: v for k, v in tool.schema["properties"].items() if k in prompt.model_arguments}
    required = [name for name in tool.schema["required"] if name in properties]
    parameters = object_schema(properties, required)
    described = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": described}
