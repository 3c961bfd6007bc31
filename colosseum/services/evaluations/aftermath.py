"""What an event shows once it is settled: each entrant's play of each map, and the hardest maps."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from colosseum.services.arena import Arena
from colosseum.services.evaluations import events
from colosseum.services.evaluations.events import Placed
from colosseum.store import events as stored
from colosseum.store.events import Event


class Cell(NamedTuple):
    score: float
    run_id: int | None  # None if the map was never opened.


class MapFigures(NamedTuple):
    label: str
    mean: float  # Over those who opened it: running out of time says nothing of a map.
    opened: int
    solved: int
    best: Cell


class Aftermath(NamedTuple):
    labels: list[str]
    proven: list[bool]  # For each label. An unproven map is solved or not, and has no score.
    cells: dict[int, list[Cell]]  # By entry, in the order of the labels.
    hardest: list[MapFigures]  # Each proven map that was opened, the hardest first.


def of(arena: Arena, event: Event, placed: list[Placed]) -> Aftermath | None:
    """Return how those entrants played each map, or None while that is sealed."""
    if not event.settled:
        return None
    tasks = events.template_of(arena, event).episodes
    found = defaultdict(list)
    with arena.database.read() as sql:
        for entry_id, score, run_id in stored.scores(sql, event.id):
            found[entry_id].append(Cell(score or 0.0, run_id))
    cells = {each.entry.id: found[each.entry.id] for each in placed}
    maps = [
        _figures(task.label, opened)
        for n, task in enumerate(tasks)
        if task.proven
        and (opened := [row[n] for row in cells.values() if row[n:] and row[n].run_id])
    ]
    labels, proven = [task.label for task in tasks], [task.proven for task in tasks]
    return Aftermath(labels, proven, cells, sorted(maps, key=lambda each: each.mean))


def _figures(label: str, opened: list[Cell]) -> MapFigures:
    scores, best = [cell.score for cell in opened], max(opened, key=lambda cell: cell.score)
    return MapFigures(label, fmean(scores), len(scores), sum(map(bool, scores)), best)
