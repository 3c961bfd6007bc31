"""`colosseum submissions`."""

import click

from colosseum.cli.common import opened, operator, say, table
from colosseum.text import printable

id_argument = click.argument("submission_id", metavar="ID", type=click.IntRange(1, 2**53))


@click.group()
def submissions() -> None:
    """Review write-ups and self-reported benchmark results."""


@submissions.command("list")
@click.option("--status", type=click.Choice(["pending", "approved", "rejected"]), default="pending")
def list_submissions(status: str) -> None:
    """Show the submissions that await review, or others."""
    from colosseum.store import submissions as stored

    with opened() as arena, arena.database.read() as sql:
        found = stored.with_status(sql, status)
    rows = []
    for each in found:
        data = each.data
        summary = data.get("text", "")[:70] or f"{data.get('version')}: {data.get('total')} of 50"
        rows.append((each.id, each.kind, each.day, each.author or data.get("model"), summary))
    table(["ID", "Kind", "Day", "From", "Summary"], rows)


@submissions.command()
@id_argument
def show(submission_id: int) -> None:
    """Print a submission in full."""
    with operator() as acting:
        found = acting.submission(submission_id)
    for name, value in found.data.items():
        click.echo(printable(f"{name}: {value}"))


@submissions.command()
@id_argument
def approve(submission_id: int) -> None:
    """Show a submission on the site."""
    with operator() as acting:
        acting.review(submission_id, "approved")
    say(f"Approved {submission_id}.")


@submissions.command()
@id_argument
def reject(submission_id: int) -> None:
    """Keep a submission off the site, or take it down."""
    with operator() as acting:
        acting.review(submission_id, "rejected")
    say(f"Rejected {submission_id}.")
