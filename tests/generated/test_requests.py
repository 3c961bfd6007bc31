"""Seeded requests, mostly valid, to every operation, tool and page, over two days of an arena."""

import re
from collections import Counter
from functools import partial

import pytest

from colosseum.wire.registry import TOOLBOXES
from tests.generated.operations import OPERATIONS
from tests.generated.pages import OFTEN, PAGES
from tests.generated.world import ENDS_EARLY, EVENTS, PACK, World
from tests.support.cli import colosseum
from tests.support.client import DAY, MONDAY, NOON
from tests.support.levels import import_pack

ROUNDS_A_DAY = 14
DEEP_STATES = {
    *(f"sokoban {kind} solved" for kind in ("daily", "visual", "practice", "eval", "unproven")),
    *(f"artillery {mode} finished" for mode in ("artillery", "eval")),
    *(f"board of {mode}" for mode in ("daily", "visual", "artillery", "eval")),
    *("board of an open event", "board of an ended event", "evaluation with no map left"),
    *("sokoban daily failed", "sokoban daily deadlock"),
    *("analysis of daily", "analysis of practice"),
}


def set_up(arena):
    """Make the pack, the events and two bots' reports, and return the reports' ids."""
    import_pack(arena, name=PACK)
    import_pack(arena, name="Long")
    times = ["--starts=2020-01-01 9:00", "--ends=2099-01-01 9:00", "--entries=3"]
    for name, game in EVENTS.items():
        maps = ["--maps=1"] if game == "artillery" else ["--maps=1", "--tiers=1-2"]
        maps = ["--suite=Long"] if name == "Marathon" else maps
        colosseum(arena.folder, "event", "create", name, f"--game={game}", *maps, *times)
    for bot in ("greedy", "random"):
        colosseum(arena.folder, "eval", f"--bot={bot}", "--tiers=1", "--maps=2")
        colosseum(arena.folder, "evals", "publish", bot)
    return [row[0] for row in arena.sql("SELECT id FROM evaluations WHERE published")]


def a_persons_browser(world):
    """Return a browser that has started an evaluation, and has a map open in each game's event."""
    browser = world.server.browser()
    browser.get("/evaluate")
    started = browser.post("/evaluate", data={"name": "From a browser"})
    world.browsers_evaluation = int(started.url.path.rpartition("/")[2])
    for event in ("射击赛", "Cup"):
        browser.get(f"/event/{event}/enter")
        browser.post(f"/event/{event}/enter", data={"name": "Ada"})
        page = browser.post(f"/event/{event}/play", data={"do": "open", "attempt": 1, "number": 1})
    world.browsers_run = re.search(r'data-run="(\d+)"', page.text)[1]
    return browser


def one_round(traffic):
    """Return a call for each request of a round."""
    calls = []
    for path, (weight, _) in OPERATIONS.items():
        methods = [method for method, each in traffic.valid if each == path]
        calls += [partial(traffic.rest, method, path) for method in methods] * weight
    for endpoint, toolbox in TOOLBOXES.items():
        for name, tool in toolbox.tools.items():
            path = "/api/register" if name == "register_agent" else tool.operation.path
            calls += [partial(traffic.tool, endpoint, name, path)] * max(
                1, OPERATIONS[path][0] // 2
            )
    for rule in PAGES:
        if traffic.world.closed_days or rule != "/report/<date>":  # An open day has no report.
            calls += [partial(traffic.page, rule)] * OFTEN.get(rule, 1)
    return calls


def play_a_day(traffic):
    for _ in range(ROUNDS_A_DAY):
        calls = one_round(traffic)
        traffic.world.random.shuffle(calls)
        for call in calls:
            call()


def test_every_operation_and_page_has_its_arguments(arena):
    assert set(OPERATIONS) == set(arena.get("/openapi.json").json()["paths"])
    rules = (rule for rule in arena.app.url_map.iter_rules() if "GET" in rule.methods)
    pages = {rule.rule for rule in rules if not rule.endpoint.startswith(("api.", "static"))}
    assert set(PAGES) == pages


@pytest.mark.stress
def test_most_are_accepted_none_breaks_the_arena_and_its_data_verifies(arena, make_server):
    from tests.generated.traffic import ACCEPTED, Traffic  # Only `make stress` has schemathesis.

    bot_evaluations = set_up(arena)
    world = World(server := make_server(rate_limits="off"), seed=1)
    world.bot_evaluations = bot_evaluations
    world.learn(None, server.register("First").registration)
    world.learn(world.agent(), server.post("/api/evals", api_key=world.agent().key).json())
    traffic = Traffic(world, a_persons_browser(world))

    play_a_day(traffic)
    colosseum(server.folder, "event", "end", ENDS_EARLY)
    world.open_events.remove(ENDS_EARLY)
    server.set_time(NOON + DAY)
    world.close_day(MONDAY)
    play_a_day(traffic)

    shares = {name: each[ACCEPTED] / each.total() for name, each in traffic.outcomes.items()}
    for name, outcomes in sorted(traffic.outcomes.items()):
        print(f"{shares[name]:4.0%} of {outcomes.total():3} {name} {dict(outcomes.most_common(5))}")
    everything = sum(traffic.outcomes.values(), start=Counter())
    print(f"{everything[ACCEPTED]} of {everything.total()} were accepted.", dict(world.reached))
    assert {name: share for name, share in shares.items() if share < 0.5} == {}
    assert everything[ACCEPTED] < 0.95 * everything.total()
    assert DEEP_STATES - set(+world.reached) == set()
    assert "Traceback" not in server.log
    colosseum(server.folder, "verify")
