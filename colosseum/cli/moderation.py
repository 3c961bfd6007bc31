"""Commands that act on players, runs and the date, and the log of what they did."""

import click

from colosseum.cli.common import opened, operator, say, table
from colosseum.cli.options import reason_option

name_argument = click.argument("name")


@click.group()
def player() -> None:
    """List, show, hide, ban, rename or delete a player; reset a key; grant runs."""


@player.command("list")
def list_players() -> None:
    """Show every named player, with the labels of their invites."""
    from colosseum.store import invites, players

    with opened() as arena, arena.database.read() as sql:
        rows = []
        for each in players.named(sql):
            labels = ", ".join(held.label for held in invites.held_by(sql, each.id) if held.label)
            rows.append((each.name, each.kind, each.status, each.model, labels))
    table(["Name", "Kind", "Status", "Model", "Invite"], rows)


@player.command()
@name_argument
def show(name: str) -> None:
    """Show a player and their latest ranked runs."""
    from colosseum.games.registry import MODES
    from colosseum.services.accounts import agents
    from colosseum.store import runs

    with opened() as arena, arena.database.read() as sql:
        found = agents.named(sql, name, hidden_too=True)
        latest = [run for mode in MODES for run in runs.history(sql, found.id, mode, 10, 0)]
    say(
        f"{found.name}: {found.kind} {found.id}, {found.status}, model {found.model or 'not given'}"
    )
    rows = ((run.id, run.day, run.mode, run.status, run.steps, run.mark) for run in latest)
    table(["Run", "Day", "Mode", "Status", "Steps", "Mark"], rows)


def _status_command(verb: str, status: str, description: str) -> None:
    @player.command(verb, help=description)
    @name_argument
    @reason_option
    def set_status(name: str, reason: str) -> None:
        with operator(reason) as acting:
            acting.set_status(name, status)
        say(f"{name} is {status}.")


_status_command("hide", "hidden", "Take a player off every page and board. They can still play.")
_status_command("ban", "banned", "Hide a player and refuse their key.")
_status_command("reinstate", "active", "Undo a hide or a ban.")


@player.command()
@name_argument
@click.argument("new_name")
@reason_option
def rename(name: str, new_name: str, reason: str) -> None:
    """Rename a player. Their key stays; their profile and badge move to the new name."""
    with operator(reason) as acting:
        acting.rename(name, new_name)
    say(f"Renamed to {new_name}.")


@player.command()
@name_argument
@reason_option
@click.confirmation_option(prompt="This deletes the player and all their runs for good. Go on?")
def delete(name: str, reason: str) -> None:
    """Delete a player with their runs, notes and write-ups, and free the name."""
    with operator(reason) as acting:
        acting.delete(name)
    say(f"Deleted {name}.")


@player.command("reset-key")
@name_argument
@reason_option
def reset_key(name: str, reason: str) -> None:
    """Print a new API key or recovery code. The old one stops working."""
    with operator(reason) as acting:
        say(acting.reset_key(name))


@player.command()
@name_argument
@click.argument("runs", type=click.IntRange(1, 100))
@click.option("--days", type=click.IntRange(1, 366), default=1, help="From today. Default: 1.")
@reason_option
def grant(name: str, runs: int, days: int, reason: str) -> None:
    """Sponsor a player with extra RUNS of the daily puzzle."""
    with operator(reason) as acting:
        acting.grant(name, runs, days)
    say(f"Granted to {name}.")


@click.command()
@click.argument("run_id", type=click.IntRange(1, 2**53))
@click.option("--undo", is_flag=True, help="Make a voided run count again.")
@reason_option
def void(run_id: int, undo: bool, reason: str) -> None:
    """Take a ranked run off the boards, or make one of an entry score 0. It stays, marked."""
    with operator(reason) as acting:
        acting.void(run_id, not undo)
    say(f"Run {run_id} {'counts again' if undo else 'is void'}.")


@click.command("reset-date")
@reason_option
def reset_date(reason: str) -> None:
    """Return the arena to the date of this machine's clock, after that was wrong for long.

    Days whose maps or answers were given away get new maps. Runs of the old maps keep their
    replays and leave the boards. Safe while the arena is running.
    """
    with operator(reason) as acting:
        say(f"The arena is on {acting.reset_date()}.")


@click.command()
@click.option("--limit", type=click.IntRange(1, 10**9), default=50, show_default=True)
def audit(limit: int) -> None:
    """Show the latest entries of the audit log."""
    from colosseum.clock import timestamp
    from colosseum.store import audit as log

    with opened() as arena, arena.database.read() as sql:
        entries = log.latest(sql, limit)
    table(["When", "Who", "Did", "To", "Detail"], ((timestamp(e.at), *e[1:]) for e in entries))
