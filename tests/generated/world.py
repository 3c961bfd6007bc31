"""What a client has learnt from an arena's replies: keys, runs, tokens and evaluations."""

import random
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

PACK = "halls"
EVENTS = {"Cup": "sokoban", "射击赛": "artillery", "Marathon": "sokoban", "Early": "sokoban"}
ENDS_EARLY = "Early"
RANKED = ("daily", "visual", "artillery")


def token_in(address):
    return parse_qs(urlsplit(address).query).get("token", [None])[0]


@dataclass(eq=False)
class Holder:
    """Of a key: an agent, or an evaluation with the reply that `started` it."""

    key: str
    name: str | None = None
    ref_code: str | None = None
    started: dict = field(default_factory=dict)
    is_over: bool = False


@dataclass(eq=False)
class Run:
    holder: Holder
    state: dict
    token: str | None
    is_open: bool

    @property
    def id(self):
        return self.state["run_id"]

    @property
    def steps(self):
        return self.state["steps" if self.game == "sokoban" else "shots_fired"]

    @property
    def game(self):
        return "artillery" if "terrain" in self.state else "sokoban"


class World:
    def __init__(self, server, seed):
        self.server, self.random = server, random.Random(seed)
        self.agents, self.evaluations, self.runs = [], [], {}
        self.open_events, self.closed_days = list(EVENTS), []
        self.reached = Counter()
        # For the pages: bots' reports, and the browser's own evaluation and run in an event.
        self.bot_evaluations, self.browsers_evaluation, self.browsers_run = [], None, None

    def one_of(self, *options):
        return self.random.choice(options)

    def chance(self, share):
        return self.random.random() < share

    def some(self, share=0.5, **arguments):
        return {name: value for name, value in arguments.items() if self.chance(share)}

    def agent(self):
        """Return one of the newest, who have runs left."""
        return self.one_of(*self.agents[-30:])

    def open_evaluation(self, game=None):
        """Return one of the oldest, so that some are played to their end; or None."""
        playing = (each for each in self.evaluations if not each.is_over)
        found = [each for each in playing if game in (None, each.started["game"])]
        return self.one_of(*found[:2]) if found else None

    def run(self, wanted=lambda run: True, among=None):
        """Return one of the first `among` runs that are wanted, or any run if none is."""
        runs = list(self.runs.values())
        return self.one_of(*([run for run in runs if wanted(run)][:among] or runs))

    def close_day(self, day):
        """Forget the runs that lapse with no move made, and end all that is not practice."""
        self.closed_days.append(day)
        self.runs = {run.id: run for run in self.runs.values() if run.steps or not run.is_open}
        for run in self.runs.values():
            run.is_open &= run.state["mode"] == "practice"
        for evaluation in self.evaluations:
            evaluation.is_over = True

    def learn(self, holder, reply):
        if not reply["ok"]:
            self._learn_from_refusal(holder, reply)
        elif "agent" in reply:
            holder = Holder(reply["api_key"], reply["agent"]["name"], reply["ref_code"])
            self.agents.append(holder)
        elif "api_key" in reply:
            holder.key = reply["api_key"]
        elif "eval_key" in reply:
            self.evaluations.append(Holder(reply["eval_key"], started=reply))
        elif "eval_id" in reply and reply["status"] == "finished":
            self._end_evaluation(reply["eval_id"])
        elif reply.get("analysis"):
            self.reached[f"analysis of {reply['mode']}"] += 1
        elif reply.get("rows"):
            self.reached[f"board of an {reply['status']} event"] += 1
        elif isinstance(reply.get("agents"), dict) and reply["agents"]["rows"]:
            self.reached[f"board of {reply['mode']}"] += 1
        state = reply.get("state", reply)
        if holder and state.get("run_id") and "sealed" not in state:  # Which only a record has.
            self._learn_state(holder, state)

    def _learn_state(self, holder, state):
        token = token_in(state.get("watch_url") or state["replay_url"])
        run = Run(holder, state, token, is_open=state["status"] == "playing")
        if not run.is_open and (before := self.runs.get(run.id)) and before.is_open:
            kind = "unproven" if state.get("proven") is False else state["mode"]
            self.reached[f"{run.game} {kind} {state['status']}"] += 1
        self.runs[run.id] = run

    def _learn_from_refusal(self, holder, reply):
        if holder and holder.started and reply["error"] in ("no_attempts_left", "event_not_open"):
            self.reached["evaluation with no map left"] += not holder.is_over
            self._end_evaluation(holder.started["eval_id"])

    def _end_evaluation(self, eval_id):
        for evaluation in self.evaluations:
            evaluation.is_over |= evaluation.started["eval_id"] == eval_id
        for run in self.runs.values():
            run.is_open &= not run.holder.is_over
