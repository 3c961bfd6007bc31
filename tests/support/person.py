"""A person playing through the site's own forms, without a browser."""

import re

from colosseum.games.artillery import bots
from colosseum.games.artillery.game import ARTILLERY
from tests.support.artillery import physics_of
from tests.support.client import solution


class Person:
    def __init__(self, arena, name=None, **browser):
        self.arena, self.http = arena, arena.browser(**browser)
        if name:
            assert self.http.post("/me", data={"name": name}).is_success

    def open(self, path="/play"):
        self.page = self.http.get(path)
        self.query = re.search(r'data-query="(.*?)"', self.page.text)[1].replace("&amp;", "&")
        return self

    def fields(self):
        return dict(re.findall(r'data-(run|puzzle|turn)="(\d+)"', self.page.text))

    def send(self, **given):
        self.page = self.http.post(f"/play/act?{self.query}", data=self.fields() | given)
        return self.page

    def state(self):
        return self.http.get("/api/human/state").json()

    def solve(self, first=""):
        return self.open().send(moves=first + solution(self.state()))

    def fire(self, angle=90, power=0):
        page = self.http.get("/arena/daily?next").text
        hidden = dict(re.findall(r'name="(fired|puzzle)" value="(\d+)"', page))
        return self.http.post("/arena/daily", data=hidden | {"angle": angle, "power": power})

    def hit(self):
        """Needs a shell fired first, to store the run."""
        return self.fire(*sure_aim(self.arena))


def sure_aim(arena):
    """For the newest artillery run."""
    query = "SELECT id, json_array_length(state, '$[2]') FROM runs WHERE mode = 'artillery'"
    run_id, maps_done = arena.sql(query)[-1]
    field = ARTILLERY.load(arena.layout(run_id), None)[maps_done]
    return bots.solver(field, [], physics_of(arena, run_id))
