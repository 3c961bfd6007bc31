"""Who may see a run, and how much of it."""

import hmac
from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import Refusal
from colosseum.services import days
from colosseum.services.accounts import keys, limits
from colosseum.services.arena import Arena, Caller
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.store import entries, evaluations, players, runs
from colosseum.store.players import Player
from colosseum.store.runs import Run


class Replay(NamedTuple):
    play: Play
    notes: dict[int, str]  # By the index of the action that each came with.
    spoilers_allowed: bool  # False until a ranked run's day, or a hosted evaluation, is over.
    public: bool = False

    @property
    def images_only(self) -> bool:
        return self.play.run.view == "image" and not self.spoilers_allowed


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
        player = players.get(sql, run.player_id)
        viewer = keys.holder(sql, caller, or_evaluation=True)
        access = _access(arena, sql, run, player, closed)
        expected = plays.token(arena, run)
        invited = hmac.compare_digest((offered_token or "").encode(), expected.encode())
        is_own = viewer and viewer.id in access.owner_ids and caller.only_run in (None, run.id)
        if not (access.public or invited or is_own):
            if offered_token or (caller.key and viewer is None):
                limits.spend(caller, limits.WRONG_KEYS)
            cause = (
                f"is sealed until {access.sealed_until}" if access.sealed_until else "is private"
            )
            advice = "Its owner can open it, as can anyone with its replay_url."
            raise Refusal("sealed", f"Run {run.id} {cause}. {advice}", 403)
        play = plays.load(arena, player, run)
        return Replay(play, runs.notes(sql, run.id), not access.sealed_until, access.public)


class _Access(NamedTuple):
    owner_ids: tuple[int, ...]
    public: bool
    sealed_until: str | None  # While it, or its analysis, would give an answer away.


def _access(arena: Arena, sql: Connection, run: Run, player: Player, closed: str) -> _Access:
    shown = player.status == "active"
    if run.day:
        is_closed = run.day <= closed
        return _Access(
            (player.id,), shown and is_closed, None if is_closed else f"{run.day} closes"
        )
    if (evaluation := evaluations.of_player(sql, player.id)) is None:
        return _Access((player.id,), False, None)
    entry = entries.get(sql, evaluation.id)
    is_sealed = (entry and not evaluation.published) or arena.lent_keys
    owners = (player.id, entry.owner_id) if entry else (player.id,)
    return _Access(
        owners, shown and evaluation.published, "its evaluation ends" if is_sealed else None
    )
