"""Watching a run as it is played, under its replay's secrecy. Nothing is kept for a watcher."""

from typing import NamedTuple

from colosseum.errors import Refusal
from colosseum.phrases import phrase
from colosseum.services import days
from colosseum.services.accounts import keys, limits
from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations import results
from colosseum.services.evaluations.results import Results
from colosseum.services.play import replays
from colosseum.services.play.replays import Replay
from colosseum.services.runs import plays
from colosseum.store import evaluations, notes, runs
from colosseum.store.evaluations import Evaluation

MOST_ACTIONS = 1000  # The longest batch. Whoever is further behind skips to the present.
MOST_NOTES = 20


class News(NamedTuple):
    """What a watcher has yet to see."""

    replay: Replay  # With only the notes that are new to them.
    first: int  # How many actions came before `actions`.
    actions: list[str]
    is_open: bool

    @property
    def total(self) -> int:
        return self.first + len(self.actions)


def so_far(caller: Caller, run_id: int, token: str | None, from_start: bool = False) -> News:
    """Return the run as it stands, with its latest notes; or refuse, as its replay would."""
    found = _read(caller, run_id, token, None, from_start)
    assert found is not None
    return found


def since(caller: Caller, run_id: int, token: str | None, seen: int) -> News | None:
    """Return what followed the first `seen` actions, or None if the run is open and as it was."""
    return _read(caller, run_id, token, seen, False)


def _read(
    caller: Caller, run_id: int, token: str | None, seen: int | None, from_start: bool
) -> News | None:
    calendar = days.calendar(caller.arena)
    with caller.arena.database.read() as sql:
        admitted = replays.admit(caller, sql, run_id, token, calendar.closed)
        run, is_open = admitted.run, plays.is_open(admitted.run, calendar)
        total = run.actions.count(",") + bool(run.actions)
        if is_open and seen == total:
            return None
        shown = not admitted.images_only
        written = notes.latest(sql, run.id, seen or 0, MOST_NOTES) if shown else {}
        replay = admitted.replay(caller.arena, written)
    if seen is None:
        seen = 0 if from_start else total
    new = total - seen
    if not 0 < new <= MOST_ACTIONS:
        return News(replay, total, [], is_open)
    return News(replay, seen, run.actions.rsplit(",", new)[-new:], is_open)


def evaluation_token(arena: Arena, evaluation: Evaluation) -> str:
    """Return what opens each of an evaluation's runs while it is played, and then its report."""
    return arena.sign("watch evaluation", f"{evaluation.id}/{evaluation.created_at}")


def find_evaluation(caller: Caller, evaluation_id: int, token: str | None) -> Results:
    """Return the evaluation that the token watches, or refuse."""
    with caller.arena.database.read() as sql:
        found = evaluations.get(sql, evaluation_id)
    if found and keys.matches(token, evaluation_token(caller.arena, found)):
        return results.of(caller.arena, found)
    if token:
        limits.spend(caller, limits.WRONG_KEYS)
    message = phrase("There is no evaluation to watch at this address.")
    raise Refusal("unknown_evaluation", message, 404)


def open_run(report: Results) -> tuple[int, str] | None:
    """Return the id and token of the evaluation's first run that is being played, if any."""
    playing = (each.run_id for each in report.episodes if each.run_id and each.score is None)
    with report.arena.database.read() as sql:
        run = runs.get(sql, next(playing, None))
    return (run.id, plays.token(report.arena, run)) if run else None
