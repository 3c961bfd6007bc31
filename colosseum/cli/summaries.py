"""An evaluation's results on the terminal."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from colosseum.cli.common import say, table

if TYPE_CHECKING:
    from colosseum.services.evaluations.results import Results

Json = dict[str, Any]


def present(report: "Results", html: Path | None, as_json: bool, resume_flags: str = "") -> Json:
    """Write the report's file, and print and return its summary."""
    from colosseum.services.admin import address
    from colosseum.web import standalone

    arena, number = report.arena, report.evaluation.id
    html = html or arena.settings.data / "reports" / f"eval-{number}.html"
    html.parent.mkdir(parents=True, exist_ok=True)
    html.write_text(standalone.render(report), encoding="utf-8")
    links = {"report_url": address.of(arena) + report.path, "report_file": str(html.resolve())}
    summary = report.summary() | links
    if as_json:
        click.echo(json.dumps(summary | {"settings": report.provenance()}))
    else:
        _print(report, summary)
    if errors := [episode.error for episode in report.episodes if episode.error]:
        say(f"No score yet: {len(errors)} could not be played. The first: {errors[0]}", err=True)
        if not summary["self_reported"]:
            say(resume_advice(number, resume_flags), err=True)
    return summary


def resume_advice(evaluation_id: int, flags: str) -> str:
    return f"Go on with: colosseum eval --resume {evaluation_id}{flags}"


def score_text(headline: Json) -> str:
    if not headline["maps"]:
        return "none; solved {solved} of {plays} unproven".format(**headline["unproven"])
    if headline["score"] is None:
        return "none yet"
    return "{score:.1f} (95%: {ci_low:.1f} to {ci_high:.1f})".format(**headline)


def perfect_text(headline: Json) -> str:
    if not headline["maps"]:
        return ""
    if headline["perfect_share"] is None:
        return f"{headline['perfect']} so far"
    return "{perfect_share:.0f}% (95%: {perfect_low:.0f} to {perfect_high:.0f})".format(**headline)


def cost_text(usage: Json) -> str:
    return "" if usage["cost"] is None else f"{usage['cost']:.4f}"


def _print(report: "Results", summary: Json) -> None:
    plan, mark = report.plan, ", self-reported" * summary["self_reported"]
    say(f"{summary['title']} on {plan.game} {plan.suite} (evaluation {summary['id']}{mark})")
    if summary["maps"]:
        _print_score(report, summary)
    if unproven := summary["unproven"]:
        say("Unproven levels, which have no score: solved {solved} of {plays}".format(**unproven))
    say("Endings: " + (", ".join(f"{n} {how}" for how, n in summary["endings"].items()) or "none"))
    if summary["turns"] and not plan.agent:
        _print_usage(summary)
    say(f"Report: {summary['report_file']}")
    say(f"With `colosseum serve` running: {summary['report_url']}")
    if report.is_complete and not report.evaluation.published:
        say(f"List it on /models with: colosseum evals publish {summary['id']}")


def _print_score(report: "Results", summary: Json) -> None:
    unit = "plays" if report.plan.epochs > 1 else "maps"
    say(f"Score {score_text(summary)} out of {report.top_score}")
    say(f"Solved {summary['solved']} of {summary['plays']} {unit}")
    say(f"Perfect {perfect_text(summary)}")
    if within := summary.get("within"):
        table(
            ["Over the optimum", *(f"≤ {w['over']}%" for w in within)],
            [["Solved", *(f"{w['share']:.0f}%" for w in within)]],
        )
    if tiers := summary.get("by_tier"):
        rows = ((t["tier"] or "all", f"{t['solved']} of {t['maps']}", t["score"]) for t in tiers)
        table(["Tier", "Solved", "Score"], rows)
        horizon = summary["planning_horizon"]
        say(f"Planning horizon: {f'{horizon:.0f} steps' if horizon else 'the data cannot tell'}")
    if curve := summary.get("learning_curve"):
        table(
            ["Map", *map(str, range(1, len(curve) + 1))], [["Points", *(f"{p:.1f}" for p in curve)]]
        )


def _print_usage(summary: Json) -> None:
    turns = "{turns} turns of {seconds_per_turn} s, of which {unreadable} could not be read"
    tokens_in = "{input_tokens} tokens in ({cached_tokens} cached)"
    tokens_out = "{output_tokens} out ({reasoning_tokens} reasoning)"
    say(turns.format(**summary))
    say(f"{tokens_in}, {tokens_out}".format(**summary))
    pricing = f"colosseum evals price {summary['id']} --input-price N --output-price N"
    say(f"Cost {cost_text(summary) or f'unknown. Give the prices with: {pricing}'}")
