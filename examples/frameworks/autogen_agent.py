# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "autogen-agentchat>=0.7.5,<0.8",
#     "autogen-ext[mcp,openai]>=0.7.5,<0.8",
#     "mcp<2",  # AutoGen imports names that version 2 has dropped.
# ]
# ///
"""An AutoGen agent plays over MCP. Run it with `uv run autogen_agent.py`.

MODEL             the model's name
OPENAI_BASE_URL   its endpoint (default: OpenAI's), with OPENAI_API_KEY if it needs one
ARENA_MCP_URL     the arena (default http://127.0.0.1:8000/mcp)
ARENA_PROMPT      the task (default: the quick evaluation)
"""

import asyncio
import os
import sys

from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient
from autogen_ext.tools.mcp import McpWorkbench, StreamableHttpServerParams

MODEL = os.environ.get("MODEL") or sys.exit("Set MODEL to the model's name.")
BASE_URL = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
MODEL_KEY = os.environ.get("OPENAI_API_KEY") or "none"
MCP_URL = os.environ.get("ARENA_MCP_URL") or "http://127.0.0.1:8000/mcp"
PROMPT = os.environ.get("ARENA_PROMPT") or "Take the quick Colosseum evaluation."
MAX_TURNS = 500


async def main() -> None:
    # AutoGen must be told what a model can do, unless it knows the name. It sends no telemetry.
    info = dict.fromkeys(("vision", "json_output", "structured_output"), False)
    info |= {"function_calling": True, "family": "unknown"}
    model = OpenAIChatCompletionClient(
        model=MODEL, base_url=BASE_URL, api_key=MODEL_KEY, model_info=info
    )
    async with McpWorkbench(StreamableHttpServerParams(url=MCP_URL)) as arena:
        agent = AssistantAgent("player", model, workbench=arena, max_tool_iterations=MAX_TURNS)
        end = await agent.run(task=PROMPT)
    await model.close()
    print(end.messages[-1].to_text())


asyncio.run(main())
