"""Agents that play without pause, and remember what the server acknowledged."""

import itertools
import threading
import time
from collections import Counter

import httpx

from colosseum.games.sokoban.distances import solve
from tests.support.client import level_of

TIME_LIMIT = 900


class Crowd:
    def __init__(self, url, size=6):
        self.url, self.keys, self.steps, self.statuses = url, [], {}, Counter()
        self._names, self._stop = itertools.count(), threading.Event()
        self._threads = [threading.Thread(target=self._keep_playing) for _ in range(size)]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self._stop.set()
        for thread in self._threads:
            thread.join()

    @property
    def acknowledged(self):
        return self.statuses[200]

    def _keep_playing(self):
        deadline = time.monotonic() + TIME_LIMIT
        with httpx.Client(base_url=self.url, timeout=30) as http:
            while not self._stop.is_set() and time.monotonic() < deadline:
                try:
                    self._play_one(http)
                except httpx.HTTPError:
                    time.sleep(0.05)

    def _play_one(self, http):
        def post(path, **body):
            response = http.post(path, json=body)
            self.statuses[response.status_code] += 1
            return response.raise_for_status().json()

        agent = post("/api/register", name=f"Crowd {next(self._names)}")
        self.keys.append(agent["api_key"])
        for move in solve(level_of(agent["state"])):
            state = post("/api/move", api_key=agent["api_key"], direction=move)
            self.steps[state["run_id"]] = state["steps"]
