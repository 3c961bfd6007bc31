# /// script
# requires-python = ">=3.11"
# dependencies = ["langchain>=1.7,<2", "langchain-mcp-adapters>=0.3.2,<0.4", "langchain-openai<2"]
# ///
"""A LangGraph agent plays over MCP. Run it with `uv run langgraph_agent.py`.

MODEL             the model's name
OPENAI_BASE_URL   its endpoint (default: OpenAI's), with OPENAI_API_KEY if it needs one
ARENA_MCP_URL     the arena (default http://127.0.0.1:8000/mcp)
ARENA_PROMPT      the task (default: the quick evaluation)
"""

import asyncio
import os
import sys

from langchain.agents import create_agent
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_openai import ChatOpenAI
from langsmith import tracing_context

MODEL = os.environ.get("MODEL") or sys.exit("Set MODEL to the model's name.")
BASE_URL = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
MODEL_KEY = os.environ.get("OPENAI_API_KEY") or "none"
MCP_URL = os.environ.get("ARENA_MCP_URL") or "http://127.0.0.1:8000/mcp"
PROMPT = os.environ.get("ARENA_PROMPT") or "Take the quick Colosseum evaluation."
MAX_TURNS = 500


async def main() -> None:
    arena = MultiServerMCPClient({"arena": {"transport": "streamable_http", "url": MCP_URL}})
    model = ChatOpenAI(model=MODEL, base_url=BASE_URL, api_key=MODEL_KEY)
    graph = create_agent(model, await arena.get_tools())
    limits = {"recursion_limit": 2 * MAX_TURNS}  # A turn is two nodes: the model, then its tools.
    with tracing_context(enabled=False):
        end = await graph.ainvoke({"messages": [("user", PROMPT)]}, limits)
    print(end["messages"][-1].text)


asyncio.run(main())
