"""`colosseum reset-date`."""

import click

from colosseum.cli.common import operator, say


@click.command("reset-date")
@click.option("--reason", default="", help="For the audit log.")
def reset_date(reason: str) -> None:
    """Return the arena to the date of this machine's clock, after that was wrong for long.

    Days whose maps or answers were given away get new maps. Runs of the old maps keep their
    replays and leave the boards. Safe while the arena is running.
    """
    with operator(reason) as acting:
        say(f"The arena is on {acting.reset_date()}.")
