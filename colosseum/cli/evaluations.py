"""`colosseum evals`: evaluations that have been played."""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from colosseum.cli.common import opened, operator, say, table
from colosseum.cli.options import choice, html_option, json_option, output_option, price_options
from colosseum.cli.summaries import cost_text, present, score_text

if TYPE_CHECKING:
    from colosseum.services.evaluations.results import Results

name_argument = click.argument("name", metavar="ID_OR_NAME")


@click.group()
def evals() -> None:
    """List, show, price, publish, export and import evaluations."""


@evals.command("list")
def list_evaluations() -> None:
    """Show every evaluation."""
    from colosseum.services.evaluations import results
    from colosseum.store import evaluations

    with opened() as arena:
        with arena.database.read() as sql:
            found = evaluations.every(sql)
        rows = [_row(results.of(arena, evaluation)) for evaluation in found]
    table(["ID", "Player", "Suite", "Done", "Score", ""], rows)


def _row(report: "Results") -> tuple[object, ...]:
    plan, headline = report.plan, report.headline()
    marks = {"published": report.evaluation.published, "self-reported": headline["self_reported"]}
    return (
        report.evaluation.id,
        report.title,
        f"{plan.game} {plan.suite} {plan.seed}",
        f"{len(report.scored)} of {len(report.episodes)}",
        score_text(headline),
        ", ".join(mark for mark, applies in marks.items() if applies),
    )


@evals.command()
@name_argument
@html_option
@json_option
def show(name: str, html: Path | None, as_json: bool) -> None:
    """Print an evaluation's results, and write its report again."""
    from colosseum.services.evaluations import results

    with opened() as arena:
        present(results.find(arena, name), html, as_json)


@evals.command()
@name_argument
@price_options
def price(name: str, **prices: float | None) -> None:
    """Set the prices from which an evaluation's cost is worked out."""
    from colosseum.services.evaluations import episodes, results

    if not (given := {key: value for key, value in prices.items() if value is not None}):
        raise click.UsageError("Give --input-price, --output-price or --cached-price.")
    with opened() as arena:
        found = results.find(arena, name)
        revised = episodes.revise(arena, found.evaluation, found.plan.model_copy(update=given))
        say(f"Cost {cost_text(results.of(arena, revised).usage())}")


@evals.command()
@name_argument
def publish(name: str) -> None:
    """List an evaluation on /models beside the baselines, and open its replays and transcripts."""
    from colosseum.evals import publishing
    from colosseum.services.admin import address
    from colosseum.services.evaluations import results

    with operator() as acting:
        publishing.publish(acting, results.find(acting.arena, name))
        say(f"Published on {address.of(acting.arena)}/models")


@evals.command()
@name_argument
def unpublish(name: str) -> None:
    """Make an evaluation unlisted again."""
    from colosseum.evals import publishing
    from colosseum.services.evaluations import results

    with operator() as acting:
        left = publishing.unpublish(acting, results.find(acting.arena, name))
    others = ", ".join(str(each.evaluation.id) for each in left if not each.plan.bot)
    say(f"Unlisted. Its seed and maps stay public through: {others}." if left else "Unlisted.")


@evals.command()
@name_argument
@click.option("--format", "file_type", type=choice("jsonl", "csv"))
@output_option
def export(name: str, file_type: str | None, output: BinaryIO) -> None:
    """Write a row for each map. JSONL, the default, has all that `import` and `compare` need."""
    from colosseum.services.admin import address
    from colosseum.services.evaluations import exports, results

    with opened() as arena:
        report = results.find(arena, name)
        if file_type == "csv":
            output.write(exports.as_table(report, address.of(arena)))
        else:
            output.writelines(exports.as_lines(report))


@evals.command("import")
@click.argument("file", type=click.File("rb"))
@html_option
@json_option
def import_evaluation(file: BinaryIO, html: Path | None, as_json: bool) -> None:
    """Add an exported evaluation as self-reported. Its scores are worked out from its actions."""
    from colosseum.evals import importing

    with opened() as arena:
        present(importing.load(arena, file.read()), html, as_json)
