"""A language model as a player."""

import asyncio

from colosseum.errors import Refusal
from colosseum.evals.providers import Key
from colosseum.evals.runner import PlayRun
from colosseum.services.arena import Caller
from colosseum.services.evaluations.episodes import Journal
from colosseum.services.evaluations.plan import Plan
from colosseum.services.runs.plays import Play


def player(plan: Plan, retries: int, timeout: float, key: Key | None = None) -> PlayRun:
    """Return the plan's model as a player, or refuse a set-up that cannot work."""
    try:
        from colosseum.evals.models.conversation import Conversation
        from colosseum.evals.models.endpoint import Endpoint

        endpoint = Endpoint(plan, key or Key(), retries, timeout)
    except ImportError:
        advice = "Evaluating a model needs the eval extra. In the checkout: pip install '.[eval]'"
        raise Refusal("missing_extra", advice) from None

    def play_run(caller: Caller, play: Play, journal: Journal) -> str | None:
        return asyncio.run(Conversation(caller, endpoint, play.run.id, journal).play())

    return play_run
