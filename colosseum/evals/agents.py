"""Any program as a player. It is run once for each map, and plays over REST or MCP."""

import os
import re
import threading
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from colosseum import config
from colosseum.errors import Refusal
from colosseum.evals import programs
from colosseum.evals.programs import Ended
from colosseum.services.accounts import keys
from colosseum.services.arena import Caller
from colosseum.services.evaluations.episodes import Journal
from colosseum.services.evaluations.plan import Plan
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.store.evaluations import Usage
from colosseum.text import printable
from colosseum.wire.registry import APIS

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SHORTEST_SECRET = 8
_STYLING = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_LAST_LINES, _LAST_CHARACTERS = 20, 2000


class Door(NamedTuple):
    """The server that programs play against."""

    url: str
    shown_runs: Container[int]  # Those whose state it has sent.


class Interrupted(Exception):
    """The evaluation is stopping, so the map is left as it stands."""


class Agent:
    """Plays runs by running a plan's command. Closing it ends every program under way."""

    def __init__(self, plan: Plan, door: Door, timeout: float) -> None:
        self._plan, self._door, self._timeout = plan, door, timeout
        self._stop, self._changed, self._playing = threading.Event(), threading.Condition(), 0

    def __call__(self, caller: Caller, play: Play, journal: Journal) -> str | None:
        with self._counted():
            with keys.lend(caller.arena, play.run) as (key, lent):
                variables = self._variables(key)
                ended = programs.run(self._plan.agent or "", variables, self._timeout, self._stop)
            after = plays.get_own(caller, self._plan.game, play.run.id)
            took_part = play.run.id in self._door.shown_runs or after.run != play.run
            output, how = _cleaned(ended.output, variables), self._how_it_ended(ended)
            journal.add(
                {"role": "program", "content": output},
                {"role": "arena", "content": f"The program {how}."},
                usage=Usage(turns=1, seconds=ended.seconds) if took_part else None,
            )
        if ended.status is None and self._stop.is_set():
            raise Interrupted
        if not took_part:
            raise _never_played(how, lent.used, output)
        if after.finished:
            return None
        return {None: "timeout", 0: "left_unfinished"}.get(ended.status, "crashed")

    def close(self) -> None:
        """End the programs that are running, and return once their output is stored."""
        with self._changed:
            self._stop.set()
            self._changed.wait_for(lambda: not self._playing)

    @contextmanager
    def _counted(self) -> Iterator[None]:
        """Count a program as running, so that `close` waits for it."""
        with self._changed:
            if self._stop.is_set():
                raise Interrupted
            self._playing += 1
        try:
            yield
        finally:
            with self._changed:
                self._playing -= 1
                self._changed.notify_all()

    def _variables(self, key: str) -> dict[str, str]:
        """Return the program's environment: the user's, less the arena's settings."""
        url, api = self._door.url, APIS[self._plan.game]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(config.PREFIX)}
        unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
        if unproxied != "*":  # A proxy could not reach this machine's loopback.
            unproxied = ",".join(filter(None, (unproxied, "127.0.0.1")))
            inherited |= {"no_proxy": unproxied, "NO_PROXY": unproxied}
        return inherited | {
            "ARENA_BASE": url,
            "API_KEY": key,
            "ARENA_MCP_URL": f"{url}{api.mcp_path}?api_key={key}",
            "ARENA_PROMPT": _prompt(self._plan, url, key),
        }

    def _how_it_ended(self, ended: Ended) -> str:
        if ended.status is None:
            timed_out = f"timed out after {self._timeout:g} s"
            return "was interrupted" if self._stop.is_set() else timed_out
        if ended.status < 0:
            return f"was ended by signal {-ended.status}"
        return f"exited with status {ended.status}"


def _prompt(plan: Plan, url: str, key: str) -> str:
    """Return the whole task in words, for an agent that is told nothing else."""
    api = APIS[plan.game]
    look, fixed = api.prompt.look, api.prompt.runner_arguments.items()
    given = "".join(f' Pass {name}="{value}" in every call.' for name, value in fixed)
    query = "".join(f"&{name}={value}" for name, value in fixed)
    task = (
        f"Play one run of {plan.spec.title} to its end, then stop. You have one attempt, and are"
        f" already signed in, so do not register or start an evaluation. Call the MCP tool"
        f" {look.name} first. {api.prompt.instructions['tools']}{given}"
    )
    without_mcp = (
        f"Without those tools, use HTTP: start at {url}{look.operation.path}?api_key={key}{query}"
        f" and see {url}/llms.txt for the other calls."
    )
    return "\n\n".join(filter(None, (task, without_mcp, api.prompt.briefing, plan.system_prompt)))


def _cleaned(output: str, variables: Mapping[str, str]) -> str:
    """Return the output as plain text, without any secret from the program's environment."""
    text = printable(_STYLING.sub("", output))
    secrets = {name: value for name, value in variables.items() if _SECRET_NAME.search(name)}
    for name in sorted(secrets, key=lambda name: -len(secrets[name])):  # One may hold another.
        if len(secret := secrets[name].strip()) >= _SHORTEST_SECRET:
            text = text.replace(secret, f"[{name}]")
    return text


def _never_played(how: str, sent_its_key: bool, output: str) -> Refusal:
    advice = (
        "It sent its key, but asked for something else: check --game and --view."
        if sent_its_key
        else "It must ask ARENA_BASE with API_KEY, or use ARENA_MCP_URL."
    )
    last = "\n".join(output.strip().splitlines()[-_LAST_LINES:])[-_LAST_CHARACTERS:]
    said = f"Its last output:\n{last}" if last else "It printed nothing."
    cause = f"The program {how} without reading its map's state, so there is no score."
    return Refusal("agent_never_played", f"{cause} {advice}\n{said}")
