"""What `colosseum eval --agent` sets up around its programs."""

import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager

from colosseum.evals.agents import Agent
from colosseum.evals.runner import PlayRun
from colosseum.services.arena import Arena
from colosseum.services.evaluations.plan import Plan
from colosseum.web import loopback


@contextmanager
def player(arena: Arena, plan: Plan, timeout: float) -> Iterator[PlayRun]:
    """Yield the plan's command as a player, with a server of its own. No program outlasts this."""
    with (
        _signals_interrupt_once(),
        loopback.serving(arena) as door,
        closing(Agent(plan, door, timeout)) as agent,
    ):
        yield agent


@contextmanager
def _signals_interrupt_once() -> Iterator[None]:
    """Take `kill` and a closed terminal as Ctrl-C, since neither reaches the programs."""
    endings = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    before = {n: signal.getsignal(n) for n in endings if signal.getsignal(n) != signal.SIG_IGN}

    def interrupt(*_: object) -> None:
        for number in before:  # A second Ctrl-C must not cut the tidying short.
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    for number in before:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
