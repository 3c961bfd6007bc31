"""The maps of `colosseum eval --suite quick`, as an Inspect AI task against a running arena.

    inspect eval examples/inspect_task.py --model openai/NAME -T tiers=1,2 -T per_tier=8 -T seed=v1

Inspect drives the conversation here, so its scores do not compare with `colosseum eval`'s.
Settings are those of python_agent.py, which must lie beside it.
"""

from collections.abc import Sequence

import anyio
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, TaskState, solver
from inspect_ai.tool import tool
from python_agent import call, sign_in


async def use(key: str, name: str, **arguments: object) -> dict:
    """One MCP tool call, waiting out the arena's limit on new maps."""
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    params = {"name": name, "arguments": {"api_key": key, **arguments}}
    while True:
        reply = await anyio.to_thread.run_sync(lambda: call("/mcp", params=params, **message))
        if not (wait := reply["result"]["structuredContent"].get("retry_after_ms")):
            return reply["result"]
        await anyio.sleep(wait / 1000)


@tool
def move_action(key: str, run_id: int):
    async def execute(moves: str) -> str:
        """Move in the puzzle. A batch stops at the first blocked move.

        Args:
            moves: Steps in order, such as "up,up,left".
        """
        return (await use(key, "move_action", run_id=run_id, moves=moves))["content"][0]["text"]

    return execute


@solver
def play(key: str):
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        opened = await use(key, "get_state", mode="practice", **state.metadata)
        if opened["structuredContent"]["steps"]:  # Left open by an earlier evaluation.
            await use(key, "move_action", run_id=opened["structuredContent"]["run_id"], resign=True)
            opened = await use(key, "get_state", mode="practice", **state.metadata)
        run_id = opened["structuredContent"]["run_id"]
        state.store.set("run_id", run_id)
        state.user_prompt.text += "\n\n" + opened["content"][0]["text"]
        state.tools = [move_action(key, run_id)]
        return await generate(state)

    return solve


@scorer(metrics=[mean(), stderr()])
def step_efficiency(key: str):
    async def score(state: TaskState, target: Target) -> Score:
        run = (await use(key, "get_state", run_id=state.store.get("run_id")))["structuredContent"]
        value = 100 * run["min_solution_steps"] / run["steps"] if run["status"] == "solved" else 0
        return Score(value=value, answer=run["status"], explanation=run.get("replay_url"))

    return score


@task
def sokoban(tiers: int | Sequence[int] = (1, 2, 3), per_tier: int = 8, seed: str = "v1") -> Task:
    tiers = [tiers] if isinstance(tiers, int) else tiers  # Inspect makes a list only of "1,2".
    key = sign_in("inspect", harness="model")
    samples = [
        Sample(
            "Solve this Sokoban puzzle in as few steps as you can.",
            metadata={"tier": tier, "seed": f"eval/{seed}/{number}"},
        )
        for tier in tiers
        for number in range(1, per_tier + 1)
    ]
    return Task(samples, solver=play(key), scorer=step_efficiency(key), message_limit=60)
