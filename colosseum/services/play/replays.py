"""Who may see a run, and how much of it."""

import hmac
from typing import NamedTuple

from colosseum.errors import Refusal
from colosseum.services import days
from colosseum.services.accounts import keys, limits
from colosseum.services.arena import Arena, Caller
from colosseum.services.play import plays
from colosseum.services.play.plays import Play
from colosseum.store import evaluations, players, runs
from colosseum.store.runs import Run


class Replay(NamedTuple):
    play: Play
    notes: dict[int, str]  # By the index of the action that each came with.
    spoilers_allowed: bool  # False until a ranked run's day has closed.
    public: bool = False

    @property
    def images_only(self) -> bool:
        return self.play.run.view == "image" and not self.spoilers_allowed


def token(arena: Arena, run: Run) -> str:
    # The seed tells apart two runs that got the same id on either side of a restore.
    return arena.sign("replay", f"{run.id}/{run.seed}")


def find_finished(caller: Caller, run_id: int, offered_token: str | None) -> Replay:
    """Return a finished run to someone who may see it, or refuse."""
    replay = find(caller, run_id, offered_token)
    if not replay.play.finished:
        raise Refusal("run_not_finished", f"Run {run_id} is still being played.", 409)
    return replay


def find(caller: Caller, run_id: int, offered_token: str | None) -> Replay:
    """Return a run, finished or not, to someone who may see it, or refuse."""
    arena = caller.arena
    closed = days.calendar(arena).closed
    with arena.database.read() as sql:
        run = runs.get(sql, run_id)
        if run is None:
            raise Refusal("unknown_run", f"There is no run {run_id}.", 404)
        player, viewer = players.get(sql, run.player_id), keys.holder(sql, caller)
        has_closed = run.day is not None and run.day <= closed
        invited = hmac.compare_digest((offered_token or "").encode(), token(arena, run).encode())
        evaluation = evaluations.of_player(sql, player.id)
        public = player.status == "active" and (
            has_closed or bool(evaluation and evaluation.published)
        )
        if not (public or invited or viewer == player):
            if offered_token or (caller.key and viewer is None):
                limits.spend(caller, limits.WRONG_KEYS)
            raise _sealed(run, has_closed)
        play = plays.load(arena, player, run)
        return Replay(play, runs.notes(sql, run.id), has_closed or run.day is None, public)


def _sealed(run: Run, has_closed: bool) -> Refusal:
    cause = f"is sealed until {run.day} closes" if run.day and not has_closed else "is private"
    message = f"Run {run.id} {cause}. Its owner can open it, as can anyone with its replay_url."
    return Refusal("sealed", message, 403)
