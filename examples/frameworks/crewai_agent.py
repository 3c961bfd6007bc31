# /// script
# requires-python = ">=3.11"
# dependencies = ["crewai>=1.15.56,<2"]
# ///
"""A CrewAI agent plays over MCP. Run it with `uv run crewai_agent.py`.

MODEL             the model's name
OPENAI_BASE_URL   its endpoint (default: OpenAI's), with OPENAI_API_KEY if it needs one
ARENA_MCP_URL     the arena (default http://127.0.0.1:8000/mcp)
ARENA_PROMPT      the task (default: the quick evaluation)
"""

import os
import sys

# CrewAI reads these as it is imported.
os.environ["CREWAI_DISABLE_TELEMETRY"] = "true"
os.environ["CREWAI_DISABLE_VERSION_CHECK"] = "true"
os.environ["CREWAI_TRACING_ENABLED"] = "false"

from crewai import LLM, Agent, Crew, Task
from crewai.mcp import MCPServerHTTP

MODEL = os.environ.get("MODEL") or sys.exit("Set MODEL to the model's name.")
BASE_URL = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
MODEL_KEY = os.environ.get("OPENAI_API_KEY") or "none"
MCP_URL = os.environ.get("ARENA_MCP_URL") or "http://127.0.0.1:8000/mcp"
PROMPT = os.environ.get("ARENA_PROMPT") or "Take the quick Colosseum evaluation."
MAX_TURNS = 500

player = Agent(
    role="Player",
    goal="Score as highly as you can in the Colosseum arena.",
    backstory="You plan before you move.",
    llm=LLM(model=MODEL, provider="openai", base_url=BASE_URL, api_key=MODEL_KEY),
    mcps=[MCPServerHTTP(url=MCP_URL)],
    max_iter=MAX_TURNS,
)
task = Task(description=PROMPT, expected_output="The result, as the arena gave it.", agent=player)
# With a cache, reading the state again could show a map that is already over.
print(Crew(agents=[player], tasks=[task], cache=False, tracing=False).kickoff())
