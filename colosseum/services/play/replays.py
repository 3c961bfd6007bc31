"""Who may see a run, and how much of it."""

from sqlite3 import Connection
from typing import NamedTuple

from colosseum.errors import Refusal
from colosseum.phrases import phrase, sentences
from colosseum.services import days
from colosseum.services.accounts import keys, limits
from colosseum.services.arena import Arena, Caller
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.store import entries, evaluations, notes, players, runs
from colosseum.store.players import Player
from colosseum.store.runs import Run


class Replay(NamedTuple):
    play: Play
    notes: dict[int, str]  # By the index of the action that each came with.
    spoilers_allowed: bool  # False until a ranked run's day, or a hosted evaluation, is over.
    public: bool = False

    @property
    def images_only(self) -> bool:
        return _images_only(self.play.run, not self.spoilers_allowed)


class Admitted(NamedTuple):
    """A run that the caller may see, before its puzzle and notes are loaded."""

    run: Run
    player: Player
    sealed: bool
    public: bool

    @property
    def images_only(self) -> bool:
        return _images_only(self.run, self.sealed)

    def replay(self, arena: Arena, notes: dict[int, str]) -> Replay:
        return Replay(plays.load(arena, self.player, self.run), notes, not self.sealed, self.public)


def _images_only(run: Run, sealed: bool) -> bool:
    return run.view == "image" and sealed


def find_finished(caller: Caller, run_id: int, offered_token: str | None) -> Replay:
    """Return a finished run to someone who may see it, or refuse."""
    replay = find(caller, run_id, offered_token)
    if not replay.play.finished:
        message = phrase("Run %(id)s is still being played.", id=run_id)
        raise Refusal("run_not_finished", message, 409)
    return replay


def find(caller: Caller, run_id: int, offered_token: str | None) -> Replay:
    """Return a run, finished or not, to someone who may see it, or refuse."""
    closed = days.calendar(caller.arena).closed
    with caller.arena.database.read() as sql:
        admitted = admit(caller, sql, run_id, offered_token, closed)
        return admitted.replay(caller.arena, notes.of_run(sql, run_id))


def admit(
    caller: Caller, sql: Connection, run_id: int, offered_token: str | None, closed: str
) -> Admitted:
    """Return the run if the caller may see it, or refuse. `closed` is the latest closed day."""
    arena = caller.arena
    run = runs.get(sql, run_id)
    if run is None:
        raise Refusal("unknown_run", phrase("There is no run %(id)s.", id=run_id), 404)
    player = players.get(sql, run.player_id)
    viewer = keys.holder(sql, caller, or_evaluation=True)
    access = _access(arena, sql, run, player, closed)
    invited = keys.matches(offered_token, plays.token(arena, run))
    is_own = viewer and viewer.id in access.owner_ids and caller.only_run in (None, run.id)
    if not (access.public or invited or is_own):
        if offered_token or (caller.key and viewer is None):
            limits.spend(caller, limits.WRONG_KEYS)
        advice = phrase("Its owner can open it, as can anyone with its replay_url.")
        raise Refusal("sealed", sentences(_why_closed(run, access.sealed), advice), 403)
    return Admitted(run, player, access.sealed, access.public)


def _why_closed(run: Run, sealed: bool) -> str:
    if not sealed:
        return phrase("Run %(id)s is private.", id=run.id)
    if run.day:
        return phrase("Run %(id)s is sealed until %(day)s closes.", id=run.id, day=run.day)
    return phrase("Run %(id)s is sealed until its evaluation ends.", id=run.id)


class _Access(NamedTuple):
    owner_ids: tuple[int, ...]
    public: bool
    sealed: bool  # While it, or its analysis, would give an answer away.


def _access(arena: Arena, sql: Connection, run: Run, player: Player, closed: str) -> _Access:
    shown = player.status == "active"
    if run.day:
        is_closed = run.day <= closed
        return _Access((player.id,), shown and is_closed, not is_closed)
    if (evaluation := evaluations.of_player(sql, player.id)) is None:
        return _Access((player.id,), False, False)
    entry = entries.get(sql, evaluation.id)
    is_sealed = (entry and not evaluation.published) or arena.lent_keys
    owners = (player.id, entry.owner_id) if entry else (player.id,)
    return _Access(owners, shown and evaluation.published, bool(is_sealed))
