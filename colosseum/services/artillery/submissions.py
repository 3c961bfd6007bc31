"""Models' self-reported results on the benchmark, which the operator approves."""

from colosseum.games.artillery import benchmark, pasted
from colosseum.services import days
from colosseum.services.accounts import limits
from colosseum.services.arena import Arena, Caller
from colosseum.store import submissions
from colosseum.store.submissions import Submission


def send_result(caller: Caller, model: str, version: str, links: str) -> int:
    """Queue a result, unless it is queued or listed already, and return its links' score."""
    card = pasted.read(links)
    data = {
        "model": model,
        "version": version,
        "benchmark": benchmark.VERSION,
        "total": card.total,
        "maps": [[name, shots, card.scores[name]] for name, shots in card.arguments.items()],
    }
    today = days.calendar(caller.arena).today
    with caller.arena.database.write() as sql:
        known = submissions.with_status(sql, "pending") + submissions.approved_results(sql)
        if all(each.data != data for each in known):
            limits.spend(caller, limits.SUBMISSIONS)
            submissions.add(sql, "result", today, None, data)
    return card.total


def results(arena: Arena) -> list[Submission]:
    with arena.database.read() as sql:
        return sorted(submissions.approved_results(sql), key=lambda each: -each.data["total"])
