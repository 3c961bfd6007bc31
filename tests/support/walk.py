"""A walk through every route, which between them render every page and fragment."""

import io
import itertools
import json
import re
from unittest.mock import patch

from PIL import Image

from colosseum.services import jobs
from colosseum.wire.registry import TOOLBOXES
from tests.support.artillery import daily, fire, hit
from tests.support.cli import colosseum
from tests.support.client import MONDAY, ROOT
from tests.support.entering import visit_event_screens
from tests.support.mcp import call
from tests.support.person import Person

_PAGES_WITH_CHOICES = r"/(run|agent|arena|leaderboard|practice|play|badge)\b"


def finish_runs(arena, nova):
    """One finished run of each ranked mode, none of them optimal."""
    nova.state(mode="visual")
    visual = nova.move(arena.layout(2)["solution"][:3], note="the grid is secret")
    visual = nova.move(resign=True)
    text = nova.resign()
    fire(nova)
    for _ in range(10):
        hit(nova)
    return {"daily": text, "visual": visual, "artillery": daily(nova)}


def everything(arena, nova, ends, pages_only=False):
    """The text of every route, with every run, board and credential that could matter."""
    person = Person(arena, f"Ada {arena.now % 1e6:.0f}")
    yield "a person's shot", person.fire().text
    paths = {"name": ["Nova"], "date": [MONDAY], "file_type": ["csv", "json"], "run_id": [1, 2, 3]}
    paths["filename"] = [
        str(file.relative_to(ROOT / "static")) for file in (ROOT / "static").rglob("*.*")
    ]
    queries = [{}, {"map": "a01", "shots": "45:40", "angle": 50, "power": 60}]
    for mode, end in ends.items():
        keyed = {"api_key": nova.key, "run_id": end["run_id"], "mode": mode, "map": "daily"}
        token = {"token": end["replay_url"].partition("token=")[2], "mode": mode, "date": MONDAY}
        moving = keyed | {"moves": "u", "expect_steps": 99}
        queries += [token] if pages_only else [keyed, moving, token]
    queries.append({"api_key": nova.key, "mode": "practice", "date": MONDAY})
    queries += [{"map": "daily"}] * pages_only
    urls = arena.app.url_map.bind("localhost")
    for rule in arena.app.url_map.iter_rules():
        if pages_only and re.search(r"^/(api|mcp|static)|\.(png|gif|json)$", rule.rule):
            continue
        names = sorted(rule.arguments - set(rule.defaults or ()))
        choices = [paths.get(name, [1]) for name in names]
        if rule.endpoint.endswith("docs"):
            choices = [[file.stem for file in (ROOT / "docs").glob("*.md")]] * len(names)
        is_fixed = rule.endpoint.endswith(("static", "docs"))
        is_fixed |= pages_only and not re.match(_PAGES_WITH_CHOICES, rule.rule)
        for values in itertools.product(*choices):
            url = urls.build(
                rule.endpoint,
                dict(zip(names, values, strict=True)),
                method=next(iter(rule.methods)),
            )
            for query in queries[: 1 if is_fixed else None]:
                response = person.http.request(
                    "GET" if "GET" in rule.methods else "POST", url, params=query
                )
                assert response.status_code < 500, (url, query)
                if response.headers.get("Content-Type") in ("image/png", "image/gif"):
                    yield url, str(Image.open(io.BytesIO(response.content)).info)
                else:
                    yield url, response.text
    for path, toolbox in () if pages_only else TOOLBOXES.items():
        for tool, query in itertools.product(toolbox.tools, queries):
            result = call(arena, tool, path, **query)
            yield tool, str([result["content"][-1], result.get("structuredContent")])


def visit_what_needs_setting_up(arena):
    person = Person(arena)
    person.solve()
    colosseum(arena.folder, "levels", "import", "-", "--name=tiny", stdin="#####\n#@$.#\n#####")
    person.open("/practice?pack=tiny&level=1").send(moves="r")
    for game, bot in (("sokoban", "greedy"), ("artillery", "bracketing")):
        report = json.loads(
            colosseum(arena.folder, "eval", "--game", game, "--bot", bot, "--json").stdout
        )
        assert arena.get(report["report_url"][report["report_url"].index("/eval/") :]).is_success
    colosseum(arena.folder, "evals", "publish", "bracketing")
    for path in ("/compare?eval=2&eval=3", "/eval/2/transcript/0"):
        assert arena.get(path).is_success
    assert arena.get("/practice?pack=tiny").is_success
    started = arena.register("小明").call("/api/evals")
    assert arena.get(started["watch_url"]).is_success
    state = arena.get("/api/state", api_key=started["eval_key"]).json()
    assert arena.get(state["watch_url"]).is_success
    arena.get("/evaluate")
    assert arena.http.post("/evaluate", data={"name": "Newcomer"}).is_success
    assert arena.get("/leaderboard?mode=eval").is_success
    visit_event_screens(arena)
    with patch.object(jobs, "SLOW", 0), patch.object(jobs.Jobs, "slowly", side_effect=TimeoutError):
        assert arena.get("/practice?tier=1&seed=slow").status_code == 202
