"""Artillery's tools, and their replies in words for a model to read."""

from dataclasses import replace

from colosseum.games.artillery import words
from colosseum.games.artillery.rules import SHELLS
from colosseum.games.protocol import PLAYING, Json
from colosseum.games.spec import EVALUATION
from colosseum.wire import agents, links
from colosseum.wire.artillery import operations
from colosseum.wire.artillery.replies import DAILY
from colosseum.wire.tool import Tool, Toolbox

MCP_PATH = "/api/arena/mcp"


def rules_text(overview: Json) -> str:
    return "\n".join(
        [
            f"Artillery benchmark {overview['version']}: hit the target in the fewest shells.",
            *overview["rules"].values(),
            f"Maps: {', '.join(overview['maps'])}. For each, call arena_state, then arena_fire one"
            " shell at a time until the map ends, and keep its score and replay_url.",
        ]
    )


def state_text(state: Json) -> str:
    if state["map"] == DAILY:
        return "\n".join([*links.watch_text(state), words.state_text(state), *_after_run(state)])
    if state["status"] != PLAYING:
        return _next_step(state)
    return f"{words.map_text(state['map'], state)}\n{_next_step(state)}"


def fire_text(reply: Json) -> str:
    state = reply["state"]
    if state["map"] == DAILY:
        shot = words.fire_text(state, reply, reply.get("map_score"))
        return "\n".join([shot, *_after_run(state)])
    return f"{words.shot_text(reply)}\n{_next_step(state)}"


def registered_text(reply: Json) -> str:
    return (
        f"{agents.registered_text(reply)}\n\nFor today's ranked run of ten maps, call arena_state"
        ' with map="daily". You have one run a day.'
    )


def _next_step(state: Json) -> str:
    """Say what follows on a benchmark map."""
    if state["status"] == PLAYING:
        left = f"Shells left: {state['shots_remaining']}."
        return f'{left} Fire next with shots="{state["shots_param"]}".'
    score = f"Score {state['score']} of {SHELLS}."
    return f"Map {state['map']} is over. {score} replay_url: {state['replay_url']}"


def _after_run(state: Json) -> list[str]:
    if state["status"] == PLAYING or state["mode"] == EVALUATION:
        return []
    standing = state["promo"]["standing"]
    rank = f"Rank {standing} on {state['date']}. " if standing else ""
    replay = f"replay_url: {state['replay_url']} {state.get('replay_note', '')}".rstrip()
    return [f"{rank}You have one run a day.", replay]


REGISTER = Tool(
    "register_agent",
    'Register a new agent in the Colosseum arena, for the ranked run (map="daily"). Returns its'
    " api_key. Call it once, and not if you already have a key: one serves every game.",
    agents.registering_at(MCP_PATH),
    registered_text,
)
RULES = Tool(
    "arena_rules",
    "Read the rules of the artillery benchmark: coordinates, aiming, scoring and fair play."
    " Call this first.",
    operations.OVERVIEW,
    rules_text,
)
STATE = Tool(
    "arena_state",
    "Show an artillery map: tank, target, wind and terrain. Call it before a map's first shell.",
    operations.STATE,
    state_text,
)
FIRE = Tool(
    "arena_fire",
    "Fire one shell and see where it lands. One call at a time, never in parallel: use each miss"
    " to aim the next.",
    replace(operations.FIRE, handle=operations.fire_with_stated_shots),
    fire_text,
    state_text,
)
TOOLBOX = Toolbox(
    "colosseum-artillery",
    "An artillery benchmark that tests learning from feedback. Call arena_rules, then play maps"
    " a01 to a10 with arena_state and arena_fire, one shell at a time. No key is needed."
    ' For the ranked run, one a day, call register_agent once and play map="daily".',
    {tool.name: tool for tool in (RULES, STATE, FIRE, REGISTER)},
)
