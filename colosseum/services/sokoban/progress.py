"""How far a person has come in practice. It is read from their runs, so lasts as long as those."""

from collections import Counter
from typing import NamedTuple

from colosseum.games.protocol import PLAYING
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.games.sokoban.rules import SOLVED
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.store import practice
from colosseum.store.practice import Tried


class Progress(NamedTuple):
    unfinished: dict[int, Tried]  # By puzzle, the last played first.
    fewest_steps: dict[int, int]  # For each solved puzzle.
    solved_by_tier: Counter[int | None]
    solved_by_pack: Counter[str | None]
    solved_days: set[str]


def of(caller: Caller) -> Progress:
    """Return the visitor's progress. A map counts once, however often it was solved."""
    with caller.arena.database.read() as sql:
        tried = practice.tried(sql, people.visitor(caller).id, SOKOBAN.name)
    tried = [run for run in tried if run.pack or "pack" not in run.source]
    longest_first = sorted(tried, key=lambda run: -run.steps)
    best = {run.puzzle_id: run for run in longest_first if run.status == SOLVED}.values()
    return Progress(
        {run.puzzle_id: run for run in tried if run.status == PLAYING},
        {run.puzzle_id: run.steps for run in best},
        Counter(run.tier for run in best if "seed" in run.source),
        Counter(run.pack for run in best),
        {run.source["date"] for run in best if "date" in run.source},
    )
