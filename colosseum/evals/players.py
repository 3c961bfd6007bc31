"""Who plays an evaluation's runs: a baseline bot, or a model."""

import json
from collections.abc import Callable, Sequence

from colosseum.errors import Refusal
from colosseum.evals.plan import Plan
from colosseum.services.arena import Caller
from colosseum.services.play import actions
from colosseum.services.play.plays import Play
from colosseum.store.evaluations import Effort

Player = Callable[[Caller, Play], Effort]


def bot_player(plan: Plan) -> Player:
    bots = plan.spec.exam.bots
    if plan.bot not in bots:
        raise Refusal("unknown_bot", f"The {plan.game} bots are {', '.join(bots)}.")

    def play_run(caller: Caller, play: Play) -> Effort:
        _finish(caller, play, bots[plan.bot or ""](play.puzzle.content, play.state, play.run.seed))
        return Effort()

    return play_run


def _finish(caller: Caller, play: Play, moves: Sequence[str]) -> None:
    """Make the moves, and give the run up if it is still open and the game has a way to."""
    if moves := [*moves, *filter(None, [play.puzzle.game.resignation])]:
        actions.act(caller, actions.Turn(play.puzzle.game.name, moves, play.run.id))


def model_player(plan: Plan, retries: int, timeout: float) -> Player:
    from colosseum.evals.conversation import Conversation  # These need the `eval` extra.
    from colosseum.evals.provider import ModelFailure, Provider, ProviderFailure

    provider = Provider(plan, retries, timeout)

    def play_run(caller: Caller, play: Play) -> Effort:
        talk, ending, error = Conversation(caller, plan, provider, play.run.id), None, None
        try:
            talk.play()
        except ModelFailure as failure:
            ending = str(failure)
            _finish(caller, play, [])
        except ProviderFailure as failure:
            error = str(failure)
        usage = talk.turns, talk.input_tokens, talk.output_tokens, talk.seconds
        return Effort(ending, error, *usage, provider.redact(json.dumps(talk.transcript)))

    return play_run
