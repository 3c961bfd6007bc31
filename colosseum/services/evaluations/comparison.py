"""Two evaluations, paired on the maps that they share."""

import math
from collections.abc import Callable
from statistics import fmean

from colosseum.errors import Refusal
from colosseum.games.protocol import Json
from colosseum.phrases import phrase
from colosseum.services.evaluations import statistics
from colosseum.services.evaluations.plan import MOST_MAPS, PRICES
from colosseum.services.evaluations.results import Results, mean_score
from colosseum.store.evaluations import Episode

_WIDEST_SHOWN = 5
_NOT_SETTINGS = {"model", "bot", "label", "suite_hash", *PRICES}
_NO_SCORE: Json = {
    **dict.fromkeys(("difference", "ci_low", "ci_high", "perfect", "maps_to_settle")),
    "maps": 0,
    "commands_to_settle": [],
    "widest": [],
}

Pair = tuple[list[Episode], list[Episode]]  # Each side's plays of one map.


def compare(a: Results, b: Results) -> Json:
    """Return A's lead over B, with its interval and a verdict. Refuses different suites.

    Unproven levels are judged apart. Where they are all there is, their verdict is the verdict.
    """
    _require_shared(a, b)
    proven, unproven = _pairs(a.by_map, b.by_map), _pairs(a.by_unproven_map, b.by_unproven_map)
    if not _ended(proven or unproven):
        message = phrase("No map was finished by both. Use `eval --resume` first.")
        raise Refusal("nothing_shared", message)
    solves = _lead_in_share(unproven, bool) if _ended(unproven) else {}
    return {
        "a": a.headline() | a.usage(),
        "b": b.headline() | b.usage(),
        **(_by_score(a, b, proven) if proven else _NO_SCORE | {"verdict": solves["verdict"]}),
        "unproven": solves | {"maps": len(_ended(unproven))} if solves else None,
        "missing": {"a": _missing(a), "b": _missing(b)},
        "differing_settings": differing_settings([a, b]),
    }


def _by_score(a: Results, b: Results, pairs: list[Pair]) -> Json:
    ended = _ended(pairs)
    difference, top = _lead(a, ended, 0, 0), a.top_score
    # The interval holds however the unfinished maps would go, so leaving some out wins nothing.
    low = _lead(a, pairs, 0, top).interval(-top, top)[0]
    high = _lead(a, pairs, top, 0).interval(-top, top)[1]
    verdict = statistics.verdict(low, high)
    is_open = verdict == "too_close" and len(ended) == len(pairs)
    needed = statistics.samples_to_settle(difference) if is_open else None
    return {
        "difference": round(difference.value, 2),
        "ci_low": round(low, 2),
        "ci_high": round(high, 2),
        "verdict": verdict,
        "perfect": _lead_in_share(pairs, lambda score: score == top),
        "maps": len(ended) * a.eval_spec.maps_each,
        "maps_to_settle": needed and needed * a.eval_spec.maps_each,
        "commands_to_settle": _settling_commands(a, b, needed and _maps_option(pairs, needed)),
        "widest": _widest(ended),
    }


def differing_settings(reports: list[Results]) -> dict[str, list[object]]:
    """Return each setting on which they differ, with each one's value."""
    settings = [report.provenance() for report in reports]
    values = {name: [each[name] for each in settings] for name in settings[0]}
    return {
        name: each
        for name, each in values.items()
        if name not in _NOT_SETTINGS and any(value != each[0] for value in each)
    }


def share_maps(a: Results, b: Results) -> bool:
    """Say whether they have a map in common under the same rules, and so can be compared."""
    same_rules = all(
        a.provenance()[key] == b.provenance()[key] for key in ("game", "rules_version")
    )
    shared = _pairs(a.by_map, b.by_map) or _pairs(a.by_unproven_map, b.by_unproven_map)
    return same_rules and bool(shared)


def _settling_commands(a: Results, b: Results, maps_option: int | None) -> list[str]:
    """Return the commands that grow both to that `--maps`, if they can grow.

    A published evaluation keeps its suite, so it is taken down first.
    """
    sides = a.evaluation, b.evaluation
    if not maps_option or any(side.origin != "local" for side in sides):
        return []
    return [
        *(f"colosseum evals unpublish {side.id}" for side in sides if side.published),
        *(f"colosseum eval --resume {side.id} --maps {maps_option}" for side in sides),
    ]


def _require_shared(a: Results, b: Results) -> None:
    if not share_maps(a, b):
        message = phrase(
            "These played different suites: %(a)s, and %(b)s."
            " Run both with the same --game, --suite, --tiers and --seed.",
            a=_suite(a),
            b=_suite(b),
        )
        raise Refusal("different_suites", message)


def _pairs(a: dict[str, list[Episode]], b: dict[str, list[Episode]]) -> list[Pair]:
    return [(plays, b[key]) for key, plays in a.items() if key in b]


def _ended(pairs: list[Pair]) -> list[Pair]:
    return [pair for pair in pairs if all(e.score is not None for side in pair for e in side)]


def _lead(
    a: Results, pairs: list[Pair], unplayed_a: float, unplayed_b: float
) -> statistics.Estimate:
    return a.estimate(
        (ours[0].tier, mean_score(ours, unplayed_a) - mean_score(theirs, unplayed_b))
        for ours, theirs in pairs
    )


def _lead_in_share(pairs: list[Pair], counts: Callable[[float], bool]) -> Json:
    """Return A's lead in the per cent of plays whose score `counts`, as for the score itself."""

    def share(plays: list[Episode], unplayed: bool) -> float:
        return 100 * fmean(unplayed if e.score is None else counts(e.score) for e in plays)

    def lead(maps: list[Pair], unplayed_a: bool, unplayed_b: bool) -> statistics.Estimate:
        gaps = ((a[0].tier, share(a, unplayed_a) - share(b, unplayed_b)) for a, b in maps)
        return statistics.estimate(gaps, 100)

    low = lead(pairs, False, True).interval(-100, 100)[0]
    high = lead(pairs, True, False).interval(-100, 100)[1]
    figures = {
        "difference": lead(_ended(pairs), False, False).value,
        "ci_low": low,
        "ci_high": high,
    }
    return {k: round(v, 2) for k, v in figures.items()} | {"verdict": statistics.verdict(low, high)}


def _maps_option(pairs: list[Pair], needed: int) -> int | None:
    """Return the `--maps` that gives so many in all, if the suite can grow to that."""
    each = math.ceil(needed / len({ours[0].tier for ours, _ in pairs}))
    is_pack = pairs[0][0][0].puzzle_id is not None
    return None if is_pack or each > MOST_MAPS else each


def _widest(pairs: list[Pair]) -> list[Json]:
    rows: list[Json] = [
        {"map": a[0].label, "a": mean_score(a), "b": mean_score(b)} for a, b in pairs
    ]
    rows.sort(key=lambda row: -abs(row["a"] - row["b"]))
    return [row for row in rows[:_WIDEST_SHOWN] if row["a"] != row["b"]]


def _missing(results: Results) -> list[str]:
    return [results.name_of(episode) for episode in results.episodes if episode.score is None]


def _suite(results: Results) -> str:
    plan = results.plan
    seed = results.provenance()["seed"]
    tiers = f" tiers {','.join(map(str, plan.tiers))}" if plan.tiers else ""
    suite = f"{plan.game} {plan.suite}{tiers}"
    return phrase(
        "%(suite)s with seed %(seed)s (%(hash)s)",
        suite=suite,
        seed=seed,
        hash=results.evaluation.suite_hash,
    )
