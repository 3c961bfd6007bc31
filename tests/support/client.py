"""Talking to an arena as its users do. Every API reply is held to the OpenAPI document."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from functools import cache
from pathlib import Path

import jsonschema
import pytest

from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.distances import build_table, solve
from colosseum.wire import openapi

ROOT = Path(__file__).parents[2]
MONDAY = "2027-01-04"
HOUR, DAY = 3600, 86400


def moment(text):
    """A local time in the default zone."""
    return datetime.fromisoformat(text + "+08:00").timestamp()


NOON = moment(f"{MONDAY} 12:00")


def let_time_pass(folder, moment):
    """Tell an arena that it has seen the clock come steadily to that moment."""
    with closing(sqlite3.connect(folder / "colosseum.db", timeout=10)) as db, db:
        db.execute("REPLACE INTO facts VALUES ('watch', ?)", (json.dumps([moment]),))


def need(found, what):
    """Skips where a tool is missing, except in CI, which must have them all."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def program(name):
    return need(shutil.which(name) or shutil.which(name, path="/usr/sbin"), name)


def level_of(state):
    grid = [list(row) for row in state["grid"]]
    if state["player"] in state["goals"]:
        grid[state["player"]["y"]][state["player"]["x"]] = "+"
    return Level.from_grid(["".join(row) for row in grid])


def solution(state):
    return solve(level_of(state))


def route_to(level, wanted):
    """The shortest moves, through safe positions, to one where `wanted(position, table)` holds."""
    table, routes = build_table(level), {level.start: ""}
    queue = [level.start]
    for position in queue:
        for move in "udlr":
            after = level.step(position, move)
            if after and after not in routes:
                routes[after] = routes[position] + move
                if wanted(after, table):
                    return routes[after]
                if table.distance(after):
                    queue.append(after)
    raise AssertionError("no such position")


def dead_end(level):
    return route_to(
        level, lambda at, table: table.distance(at) is None and not level.is_trapped(at)
    )


def there_and_back(level):
    """Two steps that push nothing and end at the start."""
    for pair in ("ud", "du", "lr", "rl"):
        after = level.step(level.start, pair[0])
        if after and after.boxes == level.start.boxes and not level.is_trapped(after):
            return pair
    raise AssertionError("the player cannot walk")


@cache
def _validator(path, method, status):
    document = openapi.document("", "")
    for template, item in document["paths"].items():
        if re.fullmatch(re.sub(r"{\w+}", "[^/]+", template), path) and method in item:
            reply = item[method]["responses"]["200" if status == 200 else "default"]
            schema = reply["content"]["application/json"]["schema"]
            return jsonschema.Draft202012Validator(schema | {"components": document["components"]})
    return None


def _check_reply(response):
    request = response.request
    if validator := _validator(request.url.path, request.method.lower(), response.status_code):
        response.read()
        validator.validate(response.json())


HOOKS = {"response": [_check_reply]}


class Client:
    """Subclasses provide `http` (an httpx client) and `folder`."""

    def get(self, path, **params):
        return self.http.get(path, params=params or None)

    def post(self, path, **body):
        return self.http.post(path, json=body)

    def register(self, name, **fields):
        reply = self.post("/api/register", name=name, **fields).json()
        assert reply["ok"], reply
        return Agent(self, reply)

    def board(self, **params):
        return self.get("/api/daily/board", **params).json()

    def names(self, **params):
        return [row["name"] for row in self.board(**params)["agents"]["rows"]]

    def sql(self, statement, *parameters):
        with closing(sqlite3.connect(self.folder / "colosseum.db", timeout=10)) as db, db:
            return db.execute(statement, parameters).fetchall()

    def dump(self):
        with closing(sqlite3.connect(self.folder / "colosseum.db")) as db:
            return [
                line
                for line in db.iterdump()
                if not re.search("rate_counts|'watch'|_through'", line)
            ]

    def layout(self, run_id):
        """Read from the database what no player could see."""
        query = "SELECT layout FROM puzzles p JOIN runs r ON r.puzzle_id = p.id WHERE r.id = ?"
        return json.loads(self.sql(query, run_id)[0][0])


class Agent:
    def __init__(self, client, registration):
        self.client, self.registration = client, registration
        self.key, self.name = registration["api_key"], registration["agent"]["name"]
        self.level = level_of(registration["state"])

    def call(self, path, **arguments):
        return self.client.post(path, api_key=self.key, **arguments).json()

    def state(self, **arguments):
        return self.call("/api/state", **arguments)

    def move(self, moves=None, **arguments):
        return self.call("/api/move", moves=moves, **arguments)

    def retrace(self, **arguments):
        return self.call("/api/retrace", **arguments)

    def solve(self, detours=0, **arguments):
        state = self.state(**arguments)
        layout = self.client.layout(state["run_id"])
        level = Level.from_grid(layout["grid"])
        reply = self.move((there_and_back(level) * detours if detours else "") + layout["solution"])
        assert reply["status"] == "solved", reply
        return reply

    def resign(self, **arguments):
        self.state(**arguments)
        return self.move(resign=True)
