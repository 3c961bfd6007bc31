"""Who plays an evaluation's runs: a baseline bot, or a model."""

import json
from collections.abc import Callable

from colosseum.errors import Refusal
from colosseum.evals.plan import Plan
from colosseum.games.artillery import bots as gunners
from colosseum.games.dice import Dice
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.bots import greedy_moves, random_moves
from colosseum.services.arena import Caller
from colosseum.services.play import actions
from colosseum.services.play.plays import Play
from colosseum.store.evaluations import Effort

Player = Callable[[Caller, Play], Effort]
BOTS = {"sokoban": ("optimal", "greedy", "random"), "artillery": tuple(gunners.BOTS)[::-1]}


def bot_player(plan: Plan) -> Player:
    if plan.bot not in BOTS[plan.game]:
        raise Refusal("unknown_bot", f"The {plan.game} bots are {', '.join(BOTS[plan.game])}.")

    def sokoban(caller: Caller, play: Play) -> Effort:
        level, budget = play.puzzle.content.level, rules.step_budget(play.state.optimal)
        if plan.bot == "optimal":
            moves = play.puzzle.content.solution.lower()
        elif plan.bot == "greedy":
            moves = greedy_moves(level, budget)
        else:
            moves = random_moves(level, budget, Dice("random bot", play.run.seed))
        actions.act(caller, actions.Turn(plan.game, [*moves, rules.RESIGN], play.run.id))
        return Effort()

    def artillery(caller: Caller, play: Play) -> Effort:
        bot, fields = gunners.BOTS[plan.bot or ""], play.puzzle.content
        shots = [shot for each in fields for shot in gunners.play(bot, each, play.state.physics)]
        actions.act(caller, actions.Turn(plan.game, [str(shot.aim) for shot in shots], play.run.id))
        return Effort()

    return sokoban if plan.game == "sokoban" else artillery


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
            if plan.game == "sokoban":
                actions.act(caller, actions.Turn(plan.game, [rules.RESIGN], play.run.id))
        except ProviderFailure as failure:
            error = str(failure)
        usage = talk.turns, talk.input_tokens, talk.output_tokens, talk.seconds
        return Effort(ending, error, *usage, provider.redact(json.dumps(talk.transcript)))

    return play_run
