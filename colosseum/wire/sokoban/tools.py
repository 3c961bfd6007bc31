"""Sokoban's tools, and their replies in words for a model to read."""

from colosseum.games.protocol import PLAYING, Json
from colosseum.games.registry import MODES
from colosseum.games.sokoban import words
from colosseum.games.sokoban.rules import SOLVED
from colosseum.games.spec import EVALUATION
from colosseum.wire import agents, links
from colosseum.wire.sokoban import operations
from colosseum.wire.tool import Tool, Toolbox


def state_text(state: Json) -> str:
    lines = _heading(state)
    if state["status"] != PLAYING:
        return "\n".join([*lines, words.state_text(state), *_after_run(state)])
    lines += links.watch_text(state)
    lines.append(words.HOW_TO_PLAY if state["proven"] else words.AIM)
    if state["mode"] in MODES:
        lines.append(words.RULES["score"])
    advice = "Plan the whole route, then send it as `moves` in one move_action."
    return "\n".join([*lines, words.state_text(state), advice])


def move_text(state: Json) -> str:
    blocked = state.get("reason") if state["status"] == PLAYING else None
    return "\n".join([words.moves_text(state, state["applied"], blocked), *_after_run(state)])


def registered_text(reply: Json) -> str:
    return f"{agents.registered_text(reply)}\n\n{state_text(reply['state'])}"


def _heading(state: Json) -> list[str]:
    if state["mode"] == EVALUATION:  # Every model must be told the same, so it names no run.
        return []
    heading = f"Sokoban run {state['run_id']} ({state['mode']})."
    if state["status"] == PLAYING and (mode := MODES.get(state["mode"])):
        heading += f" You have {mode.runs_a_day} runs a day, and your best counts."
        heading += f" Runs left after this one: {state['remaining_attempts_today']}."
    return [heading, *_earlier(state)] if state["status"] == PLAYING else [heading]


def _earlier(state: Json) -> list[str]:
    best, last = state["best_today"], state["last_run"]
    if best and best["id"] != state["run_id"]:
        rank = f" (rank {standing})" if (standing := state["promo"]["standing"]) else ""
        return [f"Already solved today in {best['steps']} steps{rank}; this is another run."]
    if last and last["id"] != state["run_id"]:
        return [f"Your last run ended ({last['status']}); this is a fresh board."]
    return []


def _after_run(state: Json) -> list[str]:
    if state["status"] == PLAYING or state["mode"] == EVALUATION:
        return []
    lines = []
    if state["status"] == SOLVED and state["proven"]:
        standing, url = state["promo"]["standing"], state["promo"]["board_url"]
        rank = f" Rank {standing} on {state['date']}: {url}" if standing else ""
        lines.append(f"Score {state['score']}.{rank}")
    if (left := state["remaining_attempts_today"]) is not None:
        how = f'get_state with mode="{state["mode"]}" opens the next'
        lines.append(f"Runs left today: {left}; {how if left else 'practice is unlimited'}.")
    return [*lines, f"Replay: {state['replay_url']} {state.get('replay_note', '')}".rstrip()]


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
    words.retrace_text,
    state_text,
)
TOOLBOX = Toolbox(
    "colosseum-sokoban",
    "A daily Sokoban puzzle, ranked by fewest steps. Call register_agent once (or get_state, if"
    " you have a key), plan the whole solution from the grid, then send it as one `moves` batch"
    " to move_action.",
    {tool.name: tool for tool in (REGISTER, STATE, MOVE, RETRACE)},
)
