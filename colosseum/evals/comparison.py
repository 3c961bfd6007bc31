"""Two evaluations, paired on the maps that both finished."""

from colosseum.errors import Refusal
from colosseum.evals import statistics
from colosseum.evals.results import Results
from colosseum.games.protocol import Json

_WIDEST_SHOWN = 5
_NOT_SETTINGS = {"model", "bot", "input_price", "output_price"}


def compare(a: Results, b: Results) -> Json:
    if a.evaluation.suite_hash != b.evaluation.suite_hash:
        raise Refusal(
            "different_suites",
            f"These played different suites: {_suite(a)}, and {_suite(b)}."
            " Run both with the same --game, --suite, --tiers and --seed.",
        )
    shared = sorted(a.scored.keys() & b.scored.keys())
    if not shared:
        raise Refusal("nothing_shared", "No map was finished by both. Use `eval --resume` first.")
    gaps = {n: (a.scored[n].score or 0.0) - (b.scored[n].score or 0.0) for n in shared}
    difference = a.estimate(gaps)
    low, high = difference.interval(-a.top_score, a.top_score)
    verdict = statistics.verdict(difference)
    needed = statistics.samples_to_settle(difference) if verdict == "too_close" else None
    widest = sorted((n for n in shared if gaps[n]), key=lambda n: -abs(gaps[n]))[:_WIDEST_SHOWN]
    ours, theirs = a.provenance(), b.provenance()
    return {
        "a": a.headline(),
        "b": b.headline(),
        "difference": round(difference.value, 2),
        "ci_low": round(low, 2),
        "ci_high": round(high, 2),
        "verdict": verdict,
        "maps": len(shared) * a.maps_each,
        "maps_to_settle": needed and needed * a.maps_each,
        "widest": [
            {"map": a.scored[n].label, "a": a.scored[n].score, "b": b.scored[n].score}
            for n in widest
        ],
        "missing": {"a": _missing(a), "b": _missing(b)},
        "differing_settings": {
            name: [ours[name], theirs[name]]
            for name in ours
            if name not in _NOT_SETTINGS and ours[name] != theirs[name]
        },
    }


def _missing(results: Results) -> list[str]:
    return [episode.label for episode in results.episodes if episode.score is None]


def _suite(results: Results) -> str:
    plan = results.plan
    tiers = f" tiers {','.join(map(str, plan.tiers))}" if plan.tiers else ""
    return (
        f"{plan.game} {plan.suite}{tiers} with seed {plan.seed} ({results.evaluation.suite_hash})"
    )
