"""For each operation, who calls it and the arguments whose valid values no schema can give."""

from functools import cache

from colosseum.games.artillery import bots
from colosseum.games.sokoban.board import Level
from tests.generated.world import ENDS_EARLY, EVENTS, PACK, RANKED, token_in
from tests.support.artillery import field_of, physics_of
from tests.support.client import dead_end
from tests.support.levels import ROUTE

# Generated values of these are nearly always refused. All other arguments stay as generated.
FED_IN = {
    *("api_key", "key", "token", "ref", "invite", "name", "country_code", "run_id", "eval_id"),
    *("mode", "game", "suite", "event", "tier", "seed", "pack", "level", "date", "map_number"),
    *("moves", "direction", "resign", "expect_steps", "map", "shots", "expect_shots", "offset"),
}
BOARDS = (*RANKED, "shot", "eval")
WAYS = {"u": "up", "d": "down", "l": "left", "r": "right"}


def register(world):
    stem = world.one_of("Nova", "小明", "Zoë", "агент", "a_b.c-d")
    optional = world.some(country_code=world.one_of("CN", "de", " us "))
    if world.agents and world.chance(0.2):
        optional["ref"] = world.agent().ref_code
    return None, {"name": f"{stem} {world.random.randrange(10**9)}", **optional}


def practice_map(world):
    by_seed = {"tier": world.one_of(1, 2, 3), "seed": world.one_of("a", "种子", "<b>&", "7")}
    by_level = {"pack": PACK, "level": world.one_of(1, 2, 3)}
    return world.one_of(by_seed, by_level, *({"date": day} for day in world.closed_days))


def state(world):
    if world.chance(0.1):
        run = world.run(lambda run: run.game == "sokoban")
        return run.holder, {"run_id": run.id}
    if world.chance(0.35) and (taker := world.open_evaluation("sokoban")):
        return taker, world.some(0.2, map_number=world.one_of(1, 2), mode="eval")
    mode = world.one_of("daily", "visual", "practice", "practice")
    return world.agent(), {"mode": mode} | (practice_map(world) if mode == "practice" else {})


def _open_sokoban(world, wanted=lambda run: True, among=None):
    """Return an open run of a mode picked first, as each registration adds a daily one."""
    playing = [run for run in world.runs.values() if run.is_open and run.game == "sokoban"]
    modes = sorted({run.state["mode"] for run in playing if wanted(run)})
    mode = world.one_of(*modes or [None])
    found = [run for run in playing if wanted(run) and run.state["mode"] == mode]
    return world.one_of(*found[:among]) if found else world.run()


@cache
def _dead_end(grid):
    return dead_end(Level.from_grid(list(grid)))


def move(world):
    # Playing the oldest ends runs, and playing any leaves some half done, for a retrace.
    run = _open_sokoban(world, among=world.one_of(3, None))
    arguments = {"run_id": run.id, **world.some(expect_steps=run.steps)}
    if world.chance(0.05):
        return run.holder, arguments | {"resign": True}
    layout = world.server.layout(run.id)
    if run.state["mode"] == "daily" and not run.steps and world.chance(0.15):
        return run.holder, arguments | {"moves": _dead_end(tuple(layout["grid"]))}
    # The rest of the solution wins only if the run has kept to it.
    rest = (layout.get("solution") or ROUTE)[run.steps :].lower()
    stray = "".join(world.random.choices("udlr", k=world.one_of(1, 5, 40)))
    letters = world.one_of(rest, rest, rest[:1], rest[:3], rest[:9], stray) or stray
    words = [WAYS[letter] for letter in letters]
    if len(words) == 1:
        return run.holder, arguments | {"direction": words[0]}
    return run.holder, arguments | {"moves": world.one_of(letters.upper(), ",".join(words), words)}


def retrace(world):
    run = _open_sokoban(world, lambda run: run.steps and run.state["flawless"])
    return run.holder, {"run_id": run.id, **world.some(expect_steps=run.steps)}


def benchmark_map(world):
    aims = (f"{world.random.randint(0, 180)}:{world.random.randint(0, 100)}" for _ in range(3))
    shots = ",".join(aim for aim in aims if world.chance(0.5)) or "none"
    return {"map": world.one_of("a01", "A07", "a10", "practice-x", "practice-7"), "shots": shots}


def arena_state(world):
    if world.chance(0.3):
        return None, benchmark_map(world)
    taker = world.open_evaluation("artillery") if world.chance(0.5) else None
    return taker or world.agent(), {"map": "daily"}


def fire(world):
    def wanted(run):
        return run.is_open and run.game == "artillery" and run.state["mode"] == mode

    mode = world.one_of("artillery", "eval")
    if world.chance(0.2) or not wanted(run := world.run(wanted, among=1)):
        return None, benchmark_map(world)
    arguments = {"map": "daily", "run_id": run.id}
    if world.chance(0.6):
        aim = bots.solver(field_of(run.state), [], physics_of(world.server, run.id))
        arguments |= dict(zip(("angle", "power"), aim, strict=True))
    return run.holder, arguments | world.some(expect_shots=run.steps)


def finished_run(world):
    run = world.run(lambda run: not run.is_open)
    by_token = None, {"run_id": run.id, "token": run.token}
    return world.one_of(by_token, (run.holder, {"run_id": run.id}))


def own_ranked_run(world):
    run = world.run(lambda run: not run.is_open and run.state["mode"] in RANKED)
    return run.holder, {"run_id": run.id}


def start_evaluation(world):
    if world.chance(0.8):
        return world.agent(), {"event": world.one_of(*world.open_events)}
    return world.agent(), {"game": world.one_of("sokoban", "artillery"), "suite": "quick"}


def read_evaluation(world):
    taker = world.one_of(*world.evaluations)
    arguments = {"eval_id": taker.started["eval_id"]}
    by_token = None, arguments | {"token": token_in(taker.started["report_url"])}
    return world.one_of(by_token, (taker, arguments))


def finish_evaluation(world):
    taker = world.one_of(*world.evaluations[-10:])
    return taker, {"eval_id": taker.started["eval_id"]}


def board(world):
    filters = world.some(0.15, country_code="cn", offset=1, key=world.agent().key)
    days = world.some(date=world.one_of(None, *world.closed_days))
    game = world.some(game=world.one_of("sokoban", "artillery"))
    return None, {"mode": world.one_of(*BOARDS), **filters, **days, **game}


def anyone(world):
    return None, {}


# By path: how often it is called, in proportion, and what makes its arguments.
OPERATIONS = {
    "/api/register": (3, register),
    "/api/key/rotate": (1, lambda world: (world.agent(), {})),
    "/api/state": (10, state),
    "/api/move": (16, move),
    "/api/retrace": (2, retrace),
    "/api/human/state": (1, anyone),
    "/api/arena": (2, anyone),
    "/api/arena/baselines": (2, anyone),
    "/api/arena/state": (4, arena_state),
    "/api/arena/fire": (10, fire),
    "/api/runs/{run_id}": (3, finished_run),
    "/api/runs/{run_id}/writeup": (1, own_ranked_run),
    "/api/runs/{run_id}/withdraw": (1, own_ranked_run),
    "/api/evals": (2, start_evaluation),
    "/api/evals/{eval_id}": (1, read_evaluation),
    "/api/evals/{eval_id}/finish": (1, finish_evaluation),
    "/api/events/{name}": (6, lambda world: (None, {"name": world.one_of(ENDS_EARLY, *EVENTS)})),
    "/api/daily/board": (5, board),
    "/api/stats": (1, anyone),
}
