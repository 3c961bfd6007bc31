"""An agent taking an evaluation, through the same calls as the daily game."""

from tests.support.client import Agent


class Taker(Agent):
    def __init__(self, agent, **choice):
        self.client, self.started = agent.client, agent.call("/api/evals", **choice)
        assert self.started["ok"], self.started
        self.key, self.id = self.started["eval_key"], self.started["eval_id"]

    def status(self):
        return self.client.get(f"/api/evals/{self.id}", api_key=self.key).json()

    def finish(self):
        return self.call(f"/api/evals/{self.id}/finish")
