"""The baseline bots as players."""

from colosseum.errors import Refusal
from colosseum.evals.runner import PlayRun
from colosseum.services.arena import Caller
from colosseum.services.evaluations.episodes import Journal
from colosseum.services.evaluations.plan import Plan
from colosseum.services.play import actions
from colosseum.services.runs.plays import Play


def player(plan: Plan) -> PlayRun:
    """Return the plan's bot as a player, or refuse a name that its game does not have."""
    bots = plan.spec.eval_spec.bots
    if (bot := bots.get(plan.bot or "")) is None:
        raise Refusal("unknown_bot", f"The {plan.game} bots are {', '.join(bots)}.")

    def play_run(caller: Caller, play: Play, journal: Journal) -> None:
        if play.run.started_at is None:
            moves = bot(play.puzzle.content, play.state, play.run.seed)
            actions.act(caller, actions.ActionRequest(plan.game, moves, play.run.id))

    return play_run
