"""A stand-in for a model that knows how to solve Sokoban, and only what the tools' text says."""

import re
import secrets

from tests.support.provider import call, route, say
from tests.support.words import grid_in

TAKE_QUICK = "Take the quick Colosseum evaluation."


def next_call(prompt, heard, name="Reader"):
    """The tool and arguments that follow from the tools' texts so far, or None at the end."""
    if not heard:
        return ("register_agent", {"name": name}) if TAKE_QUICK in prompt else ("get_state", {})
    keys = re.findall(r'api_key(?:: |=")([\w-]+)', "\n".join(heard))
    key, last = {"api_key": keys[-1]} if keys else {}, heard[-1]
    if "Registered" in last:
        return "start_evaluation", key | {"suite": "quick"}
    if "Call get_state" in last or "Read the state" in last:
        return "get_state", key
    if "in one move_action" in last:
        return "move_action", key | {"moves": route(grid_in(last))}
    return None


def reader(request):
    """The same as a model for the fake provider. Its last words repeat the arena's."""
    prompt, heard = "\n".join(_texts(request, "user")), _texts(request, "tool")
    if not (step := next_call(prompt, heard)):
        return say(heard[-1])
    offered = [tool["function"]["name"] for tool in request["tools"]]
    (name,) = [name for name in offered if name.endswith(step[0])]  # Some frameworks add a prefix.
    message = call(name, step[1])
    message["tool_calls"][0]["id"] = f"call_{secrets.token_hex(8)}"
    return message


def _texts(request, role):
    contents = [message["content"] for message in request["messages"] if message["role"] == role]
    return [
        each if isinstance(each, str) else "\n".join(part["text"] for part in each)
        for each in contents
    ]
