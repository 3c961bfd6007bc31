"""For each address that OpenAPI does not list, valid values for its path and its query."""

from tests.generated.operations import BOARDS, benchmark_map, board, practice_map
from tests.generated.world import EVENTS, PACK, token_in


def nothing(world):
    return {}


def _link(run):
    return {"run_id": run.id, "token": run.token}


def ended_run(world):
    return _link(world.run(lambda run: not run.is_open))


def watched_run(world):
    is_open = world.chance(0.7)
    return _link(world.run(lambda run: run.is_open == is_open))


def frame(world):
    return _link(world.run(lambda run: run.game == "sokoban")) | world.some(frame=0)


def poll(world):
    is_open = world.chance(0.7)
    run = world.run(lambda run: run.is_open == is_open and run.steps)
    cells = "-".join(str(world.random.randrange(225)) for _ in range(world.one_of(1, 2, 3, 4)))
    seen = world.one_of(0, run.steps, run.steps + 1, world.random.randint(0, run.steps))
    return _link(run) | {"seen": seen} | world.some(place=cells)


def _evaluation(world, link):
    taker = (world.chance(0.3) and world.open_evaluation()) or world.one_of(*world.evaluations)
    return {"evaluation_id": taker.started["eval_id"], "token": token_in(taker.started[link])}


def report(world):
    return _evaluation(world, "report_url") | world.some(show="failures")


def watched_evaluation(world):
    return _evaluation(world, "watch_url") | world.some(waiting=1)


def comparison(world):
    return {"eval": world.bot_evaluations}


def event(world):
    filters = world.some(kind=world.one_of("agent", "human"), harness="solver", status="open")
    return {"name": world.one_of(*EVENTS), **filters}


def leaderboard(world):
    period, who = world.one_of("day", "month", "all"), world.one_of("agents", "people")
    optional = world.some(period=period, who=who) | world.some(0.2, page=2, search="明")
    return board(world)[1] | optional | {"file_type": world.one_of("csv", "json")}


def agent(world):
    period, style = world.one_of("day", "month", "all"), world.one_of("flat", "flat-square")
    mode = world.one_of(*(name for name in BOARDS if name != "shot"))
    return {"name": world.agent().name, **world.some(mode=mode, period=period, style=style, page=1)}


def practice(world):
    return world.one_of(practice_map(world), practice_map(world), {"pack": PACK, "after": 1}, {})


def tap(world):
    return {"x": world.random.randrange(15), "y": world.random.randrange(15)}


def shell(world):
    aim = {"angle": world.random.randint(0, 180), "power": world.random.randint(0, 100)}
    return benchmark_map(world) | world.one_of(aim, {}) | world.some(a02="130:60")


PAGES = {
    **dict.fromkeys(("/", "/play", "/arena", "/models", "/events", "/docs"), nothing),
    **dict.fromkeys(("/llms.txt", "/robots.txt", "/sitemap.xml", "/reports.atom"), nothing),
    **dict.fromkeys(("/healthz", "/openapi.json"), nothing),
    **dict.fromkeys(("/run/<run_id>", "/run/<run_id>/preview.png"), ended_run),
    "/run/<run_id>/replay.gif": ended_run,
    **dict.fromkeys(("/run/<run_id>/frame.png", "/api/runs/<run_id>/image.png"), frame),
    "/run/<run_id>/watch": watched_run,
    "/run/<run_id>/news": poll,
    "/eval/<evaluation_id>/watch": watched_evaluation,
    **dict.fromkeys(("/eval/<evaluation_id>", "/eval/<evaluation_id>/results.csv"), report),
    "/eval/<evaluation_id>/transcript/<int:position>": lambda world: {
        "evaluation_id": world.one_of(*world.bot_evaluations),
        "position": 0,
    },
    "/compare": comparison,
    "/evaluate": lambda world: world.some(game="artillery", suite="standard"),
    "/evaluate/<int:evaluation_id>": lambda world: {"evaluation_id": world.browsers_evaluation},
    **{f"/event/<name>{page}": event for page in ("", "/enter", "/play", "/clock")},
    "/event/<name>/sokoban/look": lambda world: {
        "name": "Cup",
        "run": world.browsers_run,
        **tap(world),
    },
    **dict.fromkeys(("/leaderboard", "/leaderboard.<any(csv, json):file_type>"), leaderboard),
    **dict.fromkeys(("/agent/<name>", "/badge.html"), agent),
    **dict.fromkeys(("/api/agent/<name>/badge.svg", "/api/agent/<name>/badge.json"), agent),
    "/practice": practice,
    "/play/look": lambda world: tap(world) | world.one_of({}, {"mode": "practice", "seed": "a"}),
    "/arena/play": shell,
    "/arena/daily": lambda world: world.some(next=1),
    **{f"/arena/replay{ending}": benchmark_map for ending in ("", ".png", ".gif")},
    "/contact": lambda world: world.some(received=world.random.randint(0, 50)),
    "/me": lambda world: world.some(name="小红", country_code="CN", back="/play"),
    "/reports": lambda world: world.some(page=1),
    "/report/<date>": lambda world: {"date": world.one_of(*world.closed_days)},
    "/docs/<name>.md": lambda world: {"name": world.one_of("API", "events", "maps")},
}
# How many times as often as the others these are asked for.
OFTEN = {"/run/<run_id>/watch": 3, "/run/<run_id>/news": 6, "/eval/<evaluation_id>/watch": 3}
