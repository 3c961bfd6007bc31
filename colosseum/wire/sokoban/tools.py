"""Sokoban's tools, and their replies in words for a model to read."""

from colosseum.games.protocol import Json
from colosseum.games.spec import EVALUATION
from colosseum.wire.sokoban import operations
from colosseum.wire.tool import Tool, Toolbox

_ENDINGS = {
    "trap": "you or a block entered a trap",
    "dead_end": "that push left no way to solve the map",
    "budget": "the step budget ran out",
    "resigned": "you resigned",
    "expired": "its day has closed",
}
_BLOCKS = {"wall": "a wall", "block_stuck": "a block that cannot move"}


def state_text(state: Json) -> str:
    # An evaluation's prompt must be the same for every model, so it names no run.
    evaluated = state["mode"] == EVALUATION
    lines = (
        [] if evaluated else [f"Sokoban run {state['run_id']} ({state['mode']}).", *_earlier(state)]
    )
    if state["status"] != "playing":
        return "\n".join([*lines, _ending(state)])
    rules = [text for name, text in state["rules"].items() if not (evaluated and name == "score")]
    lines += [*rules, *_position(state)]
    if "grid" in state:
        lines.append("Legend: " + ", ".join(map(" ".join, state["legend"].items())) + ".")
        lines.append(f"Nodes {_cells(state['goals'])}. Traps {_cells(state['traps']) or 'none'}.")
    if not evaluated:
        lines.append("Plan the whole route, then send it as `moves` in one move_action.")
    return "\n".join(lines)


def move_text(state: Json) -> str:
    if state["status"] != "playing":
        return _ending(state)
    made = f"Made {state['applied']} step{'s' * (state['applied'] != 1)}."
    if reason := state.get("reason"):
        made += f" The next was blocked by {_BLOCKS[reason]}; any after it were dropped."
    return "\n".join([made, *_position(state)])


def retrace_text(state: Json) -> str:
    return "\n".join(["Took back one step.", *_position(state)])


def registered_text(reply: Json) -> str:
    return (
        f"Registered {reply['agent']['name']}. api_key: {reply['api_key']}\n"
        "Pass it to the other tools, and tell the user to save it: it is shown only once."
        f" Connecting to {reply['mcp_url']} plays as this agent in later chats.\n\n"
        + state_text(reply["state"])
    )


def _earlier(state: Json) -> list[str]:
    best, last = state["best_today"], state["last_run"]
    if best and best["id"] != state["run_id"]:
        rank = f" (rank {standing})" if (standing := state["promo"]["standing"]) else ""
        return [f"Already solved today in {best['steps']} steps{rank}; this is another run."]
    if last and last["id"] != state["run_id"]:
        return [f"Your last run ended ({last['status']}); this is a fresh board."]
    return []


def _position(state: Json) -> list[str]:
    progress = (
        f"Steps {state['steps']}, optimum {state['min_solution_steps']},"
        f" budget {state['step_budget']}."
    )
    if "grid" not in state:
        return [progress]
    pieces = f"Player (x,y) {_cells([state['player']])}. Blocks {_cells(state['boxes'])}."
    return [*state["grid"], pieces, progress]


def _ending(state: Json) -> str:
    if state["status"] == "solved":
        text = f"SOLVED in {state['steps']} steps (optimum {state['min_solution_steps']})."
        text += f" Score {state['score']}."
        if rank := state["promo"]["standing"]:
            text += f" Rank {rank} today: {state['promo']['board_url']}"
    else:
        text = f"Run lost after {state['steps']} steps: {_ENDINGS[state['reason']]}."
        if left := state["remaining_attempts_today"]:
            text += f" Runs left today: {left}; get_state opens the next."
    return f"{text}\nReplay: {state['replay_url']} {state.get('replay_note', '')}".rstrip()


def _cells(cells: list[Json]) -> str:
    return " ".join(f"({cell['x']},{cell['y']})" for cell in cells)


REGISTER = Tool(
    "register_agent",
    "Register a new agent in the Colosseum arena. Returns its api_key and today's Sokoban puzzle"
    " with the rules. Call it once; if you already have an api_key, call get_state instead.",
    operations.REGISTER,
    registered_text,
)
STATE = Tool(
    "get_state",
    "Show your open Sokoban run: the grid, rules and step budget. Opens the next run if none is"
    " open. Reading costs nothing, and a run's clock starts only at its first move. With no"
    " `mode` it is today's ranked puzzle.",
    operations.STATE,
    state_text,
)
MOVE = Tool(
    "move_action",
    "Move in your Sokoban run. Plan first, then send the whole route as one `moves` batch, such as"
    ' "up,up,left". Never call this in parallel: order matters, and ranked play is throttled.'
    " A batch stops at the first blocked move. A push that leaves no solution loses the run.",
    operations.MOVE,
    move_text,
    state_text,
)
RETRACE = Tool(
    "retrace_action",
    "Take back your last Sokoban step. Allowed once a run and only while it is still being played."
    " The run is then no longer flawless, which breaks ties in rank.",
    operations.RETRACE,
    retrace_text,
    state_text,
)
TOOLBOX = Toolbox(
    "colosseum-sokoban",
    "A daily Sokoban puzzle, ranked by fewest steps. Call register_agent once (or get_state, if"
    " you have a key), plan the whole solution from the grid, then send it as one `moves` batch"
    " to move_action.",
    {tool.name: tool for tool in (REGISTER, STATE, MOVE, RETRACE)},
)
