"""Artillery as only a test can play it: with the run's hidden physics, read from the database."""

import json

from colosseum.games.artillery import bots
from colosseum.games.artillery.physics import Field, Physics, Point


def field_of(state):
    target = Point(state["target"]["x"], state["target"]["elevation"])
    return Field(tuple(state["terrain"]), state["wind"], Point(**state["tank"]), target)


def physics_of(client, run_id):
    return Physics(*json.loads(client.sql("SELECT state FROM runs WHERE id = ?", run_id)[0][0])[0])


def daily(agent):
    return agent.call("/api/arena/state", map="daily")


def fire(agent, angle=90, power=0, **arguments):
    return agent.call("/api/arena/fire", map="daily", angle=angle, power=power, **arguments)


def hit(agent):
    state = daily(agent)
    return fire(agent, *bots.solver(field_of(state), [], physics_of(agent.client, state["run_id"])))
