"""Models' self-reported results on the benchmark, which the operator approves."""

import re
from urllib.parse import parse_qsl

from colosseum.errors import Refusal, quoted
from colosseum.games.artillery import benchmark, rules
from colosseum.games.artillery.aims import parse_shots
from colosseum.games.artillery.benchmark import Attempt
from colosseum.games.protocol import PLAYING
from colosseum.services import days
from colosseum.services.accounts import limits
from colosseum.services.arena import Arena, Caller
from colosseum.store import submissions
from colosseum.store.submissions import Submission

# Stops at whatever a chat's Markdown or prose may have put after the link.
_REPLAY_LINK = re.compile(r"/arena/replay\?([\w%=&;:,.+-]*\w)")


def send_result(caller: Caller, model: str, version: str, links: str) -> int:
    """Queue a result and return its score, which is worked out from the links."""
    attempts = _read_links(links)
    played = [(each.map, rules.shots_param(each.shots), each.score) for each in attempts]
    total = sum(each.score for each in attempts)
    data = {"model": model, "version": version, "benchmark": benchmark.VERSION, "total": total}
    today = days.calendar(caller.arena).today
    with caller.arena.database.write() as sql:
        limits.spend(caller, limits.SUBMISSIONS)
        submissions.add(sql, "result", today, None, data | {"maps": played})
    return total


def results(arena: Arena) -> list[Submission]:
    with arena.database.read() as sql:
        return sorted(submissions.approved_results(sql), key=lambda each: -each.data["total"])


def _read_links(text: str) -> list[Attempt]:
    by_map: dict[str, Attempt] = {}
    for query in _REPLAY_LINK.findall(text):
        link = dict(parse_qsl(query.replace("&amp;", "&")))
        attempt = benchmark.play(link.get("map", "").lower(), parse_shots(link.get("shots", "")))
        if attempt.map not in benchmark.MAPS:
            raise _bad_links(f"{quoted(attempt.map)} is not a benchmark map.")
        if rules.status(attempt.shots) == PLAYING:
            raise _bad_links(f"The link for {attempt.map} stops before a hit or a fifth shell.")
        if by_map.setdefault(attempt.map, attempt) != attempt:
            raise _bad_links(f"There are two different links for {attempt.map}.")
    if missing := [name for name in benchmark.MAPS if name not in by_map]:
        raise _bad_links(f"There is no link for {', '.join(missing)}.")
    return [by_map[name] for name in benchmark.MAPS]


def _bad_links(cause: str) -> Refusal:
    return Refusal("invalid_links", f"{cause} Paste the last replay_url of each of a01 to a10.")
