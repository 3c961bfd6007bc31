"""`colosseum invite`."""

from typing import BinaryIO

import click
from click.core import ParameterSource

from colosseum.cli.common import opened, operator, say, table
from colosseum.cli.options import reason_option
from colosseum.text import as_csv, decode

_LARGEST_LIST = 2**20
_ZIP = b"PK\3\4"  # How a spreadsheet's own format begins.


@click.group(invoke_without_command=True)
@click.option("--count", type=click.IntRange(1, 1000), default=1, help="Codes to make.")
@click.option("--uses", type=click.IntRange(1, 100_000), default=1, help="Players for each code.")
@click.option(
    "--names", type=click.File("rb"), help="A list or CSV: make a labelled code for each."
)
@click.option("--column", help="The heading of the names, if it is not Team or Name.")
@click.option("--encoding", help="Of that file, if it is read wrongly.")
@click.option("--event", help="The one event that the codes open. By default, any.")
@reason_option
def invite(
    count: int,
    uses: int,
    names: BinaryIO | None,
    column: str | None,
    encoding: str | None,
    event: str | None,
    reason: str,
) -> None:
    """Print invite codes, for an invite-only arena or event. They are shown only once."""
    from colosseum.services.admin import roster

    context = click.get_current_context()
    if subcommand := context.invoked_subcommand:
        if any(context.get_parameter_source(n) != ParameterSource.DEFAULT for n in context.params):
            raise click.UsageError(f"Options go after `{subcommand}`.")
        return
    if names and count > 1:
        raise click.UsageError("--names makes one code for each name, so leave out --count.")
    labels: list[str | None] = [None] * count
    if names:
        labels = [*roster.read_names(_text(names, encoding), column)]
    with operator(reason) as acting:
        codes = roster.invite(acting, labels, uses, event)
    rows = ({"label": label, "code": code} for label, code in zip(labels, codes, strict=True))
    click.echo(as_csv(["label", "code"], rows) if names else "\n".join(codes), nl=not names)


def _text(file: BinaryIO, encoding: str | None) -> str:
    data = file.read(_LARGEST_LIST + 1)
    if len(data) > _LARGEST_LIST or data.startswith(_ZIP):
        raise click.ClickException("The list must be text or CSV, of up to 1 MB. Save it as CSV.")
    return decode(data, encoding)


@invite.command("list")
def list_invites() -> None:
    """Show every invite, and who has used it."""
    from colosseum.services.admin.roster import short_id
    from colosseum.store import invites

    with opened() as arena, arena.database.read() as sql:
        found = invites.every(sql)
    rows = (
        (
            short_id(each.code_hash),
            each.label,
            event,
            "revoked" if each.revoked else each.uses_left,
            users,
        )
        for each, event, users in found
    )
    table(["ID", "Label", "Event", "Uses left", "Used by"], rows)


@invite.command()
@click.argument("which", metavar="LABEL_CODE_OR_ID")
@click.option("--event", help="Only that event's.")
@reason_option
def revoke(which: str, event: str | None, reason: str) -> None:
    """Make an invite open nothing more. To remove whoever used it, ban them."""
    from colosseum.services.admin import roster

    with operator(reason) as acting:
        say(f"Revoked {roster.revoke(acting, which, event)}.")
