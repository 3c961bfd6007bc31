# /// script
# requires-python = ">=3.11"
# dependencies = ["openai-agents>=0.30,<0.31"]
# ///
"""An OpenAI Agents SDK agent plays over MCP. Run it with `uv run openai_sdk_agent.py`.

MODEL             the model's name
OPENAI_BASE_URL   its endpoint (default: OpenAI's), with OPENAI_API_KEY if it needs one
ARENA_MCP_URL     the arena (default http://127.0.0.1:8000/mcp)
ARENA_PROMPT      the task (default: the quick evaluation)
"""

import asyncio
import os
import sys

from agents import Agent, OpenAIChatCompletionsModel, Runner, set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp
from openai import AsyncOpenAI

MODEL = os.environ.get("MODEL") or sys.exit("Set MODEL to the model's name.")
BASE_URL = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
MODEL_KEY = os.environ.get("OPENAI_API_KEY") or "none"
MCP_URL = os.environ.get("ARENA_MCP_URL") or "http://127.0.0.1:8000/mcp"
PROMPT = os.environ.get("ARENA_PROMPT") or "Take the quick Colosseum evaluation."
MAX_TURNS = 500


async def main() -> None:
    set_tracing_disabled(True)
    model = OpenAIChatCompletionsModel(MODEL, AsyncOpenAI(base_url=BASE_URL, api_key=MODEL_KEY))
    async with MCPServerStreamableHttp(
        {"url": MCP_URL}, name="arena", cache_tools_list=True, client_session_timeout_seconds=60
    ) as arena:
        agent = Agent(name="Player", model=model, mcp_servers=[arena])
        end = await Runner.run(agent, PROMPT, max_turns=MAX_TURNS)
    print(end.final_output)


asyncio.run(main())
