"""A language model as a player."""

import json

from colosseum.evals.conversation import Conversation
from colosseum.evals.provider import ModelFailure, Provider, ProviderFailure
from colosseum.evals.runner import PlayRun, Unplayed
from colosseum.services.arena import Caller
from colosseum.services.evaluations.episodes import Journal
from colosseum.services.evaluations.plan import Plan
from colosseum.services.runs.plays import Play
from colosseum.store.evaluations import Usage


def player(plan: Plan, retries: int, timeout: float) -> PlayRun:
    provider = Provider(plan, retries, timeout)

    def play_run(caller: Caller, play: Play, journal: Journal) -> str | None:
        talk = Conversation(caller, plan, provider, play.run.id)
        try:
            talk.play()
        except ModelFailure as failure:
            return str(failure)
        except ProviderFailure as failure:
            raise Unplayed(str(failure)) from None
        finally:
            usage = Usage(talk.turns, 0, talk.input_tokens, 0, talk.output_tokens, 0, talk.seconds)
            journal.add(*json.loads(provider.redact(json.dumps(talk.transcript))), usage=usage)
        return None

    return play_run
