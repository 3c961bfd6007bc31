"""A language model plays today's Sokoban, or a whole evaluation, over MCP. Needs `openai`.

MODEL             the model's name
OPENAI_BASE_URL   its endpoint (default: OpenAI's), with OPENAI_API_KEY if it needs one

The other settings are those of python_agent.py, which must lie beside it.
"""

import json
import os
import sys

from openai import OpenAI
from python_agent import call, runs, sign_in

MAX_TURNS = 40


def mcp(key: str, method: str, **params: object) -> dict:
    return call(f"/mcp?api_key={key}", jsonrpc="2.0", id=1, method=method, params=params)["result"]


def use_tool(key: str, name: str, arguments: str) -> tuple[str, dict]:
    """The text for the model, and the state for us."""
    try:
        result = mcp(key, "tools/call", name=name, arguments=dict(json.loads(arguments or "{}")))
    except (ValueError, TypeError, KeyError):
        return "That call was malformed. Try again.", {}
    return result["content"][-1]["text"], result.get("structuredContent", {})


def list_tools(key: str) -> list[dict]:
    tools = []
    for tool in mcp(key, "tools/list")["tools"]:
        if tool["name"] in ("move_action", "retrace_action"):
            del tool["inputSchema"]["properties"]["api_key"]  # The connection carries it.
            described = {"name": tool["name"], "description": tool["description"]}
            function = described | {"parameters": tool["inputSchema"]}
            tools.append({"type": "function", "function": function})
    return tools


def play(client: OpenAI, model: str, key: str) -> bool:
    """Play the open run in a conversation of its own, and say whether it ended."""
    tools, (text, _) = list_tools(key), use_tool(key, "get_state", "{}")
    messages = [{"role": "user", "content": f"Solve this puzzle.\n\n{text}"}]
    for _ in range(MAX_TURNS):
        reply = client.chat.completions.create(model=model, messages=messages, tools=tools)
        message = reply.choices[0].message
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            messages.append({"role": "user", "content": "Act by calling move_action."})
        for tool_call in message.tool_calls or []:
            text, state = use_tool(key, tool_call.function.name, tool_call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": tool_call.id, "content": text})
            if state.get("status", "playing") != "playing":
                print(text)
                return True
    return False


def main(model: str) -> None:
    client = OpenAI(api_key=os.environ.get("OPENAI_API_KEY") or "none")
    key = sign_in("llm", model=model, harness="model")
    for run in runs("/api/state", api_key=key):
        if play(client, model, key):
            continue
        if "evaluation" not in run:
            sys.exit(f"The run is still open after {MAX_TURNS} turns.")
        print(f"Gave the map up after {MAX_TURNS} turns.")
        call("/api/move", api_key=key, resign=True)


if __name__ == "__main__":
    main(os.environ.get("MODEL") or sys.exit("Set MODEL to the model's name."))
