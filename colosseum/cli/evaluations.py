"""`colosseum compare` and `colosseum evals`: reading evaluations that have been played."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from colosseum.cli.common import json_option, opened, operator, say, table

if TYPE_CHECKING:
    from colosseum.evals.results import Results

name_argument = click.argument("name", metavar="ID_OR_MODEL")


def present(report: "Results", html: Path | None, as_json: bool) -> dict[str, Any]:
    """Write the report's file, and print its summary."""
    from colosseum.web import standalone

    settings = report.arena.settings
    html = html or settings.data / "reports" / f"eval-{report.evaluation.id}.html"
    html.parent.mkdir(parents=True, exist_ok=True)
    html.write_text(standalone.render(report), encoding="utf-8")
    url = (settings.public_url or "http://127.0.0.1:8000") + report.path
    summary = report.summary() | {"report_url": url, "report_file": str(html.resolve())}
    if as_json:
        click.echo(json.dumps(summary | {"settings": report.provenance()}))
    else:
        _print_summary(report, summary)
    if errors := [episode.error for episode in report.episodes if episode.error]:
        say(f"{len(errors)} left out, as the provider failed. The first: {errors[0]}", err=True)
        say(f"Try them again with: colosseum eval --resume {report.evaluation.id}", err=True)
    return summary


def _print_summary(report: "Results", summary: dict[str, Any]) -> None:
    plan = report.plan
    say(f"{summary['player']} on {plan.game} {plan.suite} (evaluation {summary['id']})")
    say(f"Score {_score(summary)} out of {report.top_score}")
    say(f"Solved {summary['solved']} of {summary['scored_maps']} maps")
    if tiers := summary.get("by_tier"):
        rows = ((t["tier"] or "all", f"{t['solved']} of {t['maps']}", t["score"]) for t in tiers)
        table(["Tier", "Solved", "Score"], rows)
        horizon = summary["planning_horizon"]
        say(f"Planning horizon: {f'{horizon:.0f} steps' if horizon else 'the data cannot tell'}")
    if curve := summary.get("learning_curve"):
        table(["Map", *map(str, range(1, 11))], [["Points", *(f"{p:.1f}" for p in curve)]])
    say("Endings: " + (", ".join(f"{n} {how}" for how, n in summary["endings"].items()) or "none"))
    if summary["turns"]:
        cost = "" if summary["cost"] is None else f", cost {summary['cost']:.4f}"
        usage = (
            "{turns} turns of {seconds_per_turn} s, {input_tokens} tokens in, {output_tokens} out"
        )
        say(usage.format(**summary) + cost)
    say(f"Report: {summary['report_file']}")
    say(f"With `colosseum serve` running: {summary['report_url']}")


def _score(headline: dict[str, Any]) -> str:
    if headline["score"] is None:
        return "none"
    return "{score:.1f} (95%: {ci_low:.1f} to {ci_high:.1f})".format(**headline)


@click.command()
@click.argument("a")
@click.argument("b")
@json_option
def compare(a: str, b: str, as_json: bool) -> None:
    """Is A better than B? Each is an evaluation's id, or a model's name for its latest."""
    from colosseum.evals import comparison, results

    with opened() as arena:
        found = comparison.compare(results.find(arena, a), results.find(arena, b))
    if as_json:
        click.echo(json.dumps(found))
    else:
        _print_comparison(found)


def _print_comparison(found: dict[str, Any]) -> None:
    sides = (
        (side.upper(), found[side]["id"], found[side]["player"], _score(found[side]))
        for side in "ab"
    )
    table(["", "ID", "Player", "Score"], sides)
    say(
        "A − B = {difference:+.1f} (95%: {ci_low:+.1f} to {ci_high:+.1f}) on {maps} maps".format(
            **found
        )
    )
    if found["verdict"] != "too_close":
        say(f"{found[found['verdict']]['player']} ({found['verdict'].upper()}) is better.")
    elif needed := found["maps_to_settle"]:
        say(f"Too close to call. If this gap is real, about {needed:,} maps would settle it.")
    else:
        say("Too close to call: there is no gap to settle.")
    if found["widest"]:
        rows = ((row["map"], f"{row['a']:.1f}", f"{row['b']:.1f}") for row in found["widest"])
        table(["Where they differ most", "A", "B"], rows)
    for side, labels in found["missing"].items():
        if labels:
            say(f"Left out, as {side.upper()} has not finished them: {', '.join(labels)}")
    for name, (ours, theirs) in found["differing_settings"].items():
        say(f"Differing setting {name}: A has {ours}, B has {theirs}")


@click.group()
def evals() -> None:
    """List, show, publish and export evaluations."""


@evals.command("list")
def list_evaluations() -> None:
    """Show every evaluation."""
    from colosseum.evals import results
    from colosseum.store import evaluations

    with opened() as arena:
        with arena.database.read() as sql:
            found = evaluations.every(sql)
        reports = [results.of(arena, evaluation) for evaluation in found]
    rows = (
        (
            each.evaluation.id,
            each.evaluation.name,
            f"{each.plan.game} {each.plan.suite} {each.plan.seed}",
            f"{len(each.scored)} of {len(each.episodes)}",
            _score(each.headline()),
            "published" if each.evaluation.published else "",
        )
        for each in reports
    )
    table(["ID", "Player", "Suite", "Done", "Score", ""], rows)


@evals.command()
@name_argument
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="The report's file.")
@json_option
def show(name: str, html: Path | None, as_json: bool) -> None:
    """Print an evaluation's results, and write its report again."""
    from colosseum.evals import results

    with opened() as arena:
        present(results.find(arena, name), html, as_json)


@evals.command()
@name_argument
def publish(name: str) -> None:
    """List an evaluation on /models beside the baselines, and open its report and replays."""
    from colosseum.evals import publishing, results

    with operator() as acting:
        publishing.publish(acting, results.find(acting.arena, name))
    say("Published on /models.")


@evals.command()
@name_argument
def unpublish(name: str) -> None:
    """Make an evaluation unlisted again."""
    from colosseum.evals import publishing, results

    with operator() as acting:
        left = publishing.unpublish(acting, results.find(acting.arena, name))
    others = ", ".join(str(each.evaluation.id) for each in left if not each.plan.bot)
    say(f"Unlisted. Its seed and maps stay public through: {others}." if left else "Unlisted.")


@evals.command()
@name_argument
@click.option("--format", "file_type", type=click.Choice(["jsonl", "csv"]), default="jsonl")
@click.option("--output", "-o", type=click.File("wb"), default="-")
def export(name: str, file_type: str, output: BinaryIO) -> None:
    """Write one row for each map; JSONL includes settings and transcripts."""
    from colosseum.evals import publishing, results

    with opened() as arena:
        data = publishing.export(results.find(arena, name), file_type)
    output.write(data)
