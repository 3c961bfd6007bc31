"""`colosseum event`."""

import json
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from colosseum.cli.common import opened, operator, say, table, tracked
from colosseum.cli.options import choice, output_option, suite_options
from colosseum.clock import local_time, read_time
from colosseum.text import as_csv

if TYPE_CHECKING:
    from colosseum.services.arena import Arena
    from colosseum.store.events import Event

name_argument = click.argument("name")
_MOST_MAPS = 500  # In each tier.


@click.group()
def event() -> None:
    """Run a class, a hackathon or a contest: a timed evaluation with shared maps."""


@event.command()
@name_argument
@click.option(
    "--ends", required=True, help="Such as '2027-03-06 14:00' in the arena's zone, or +90m."
)
@click.option("--starts", help="Default: now.")
@suite_options
@click.option("--maps", type=click.IntRange(1, _MOST_MAPS), help="In each tier.")
@click.option(
    "--entries", type=click.IntRange(1, 100), default=1, help="For each entrant. Default: 1."
)
@click.option("--invite-only", is_flag=True, help="Take only those with a code from `invite`.")
def create(
    name: str, ends: str, starts: str | None, entries: int, invite_only: bool, **suite: Any
) -> None:
    """Make an event and its maps."""
    from colosseum.services.admin import organiser
    from colosseum.services.evaluations.plan import Plan

    plan = Plan(**{key: value for key, value in suite.items() if value is not None})
    with operator() as acting:
        arena = acting.arena
        starts_at = _moment(arena, starts) if starts else arena.clock()
        terms = organiser.Terms(starts_at, _moment(arena, ends), entries, invite_only)
        made = organiser.create(
            acting, name, plan, terms, lambda left: tracked(left, len(left), "Making maps")
        )
        _announce(arena, made, plan.game)


def _announce(arena: "Arena", made: "Event", game: str) -> None:
    from colosseum.services.admin import address
    from colosseum.wire.invitation import joining_line

    base = address.of(arena)
    say(f"Event {made.name}: {_times(arena, made)}")
    say(f"Its page, where people enter: {base}/event/{made.name}")
    say(f"The line for agents: {joining_line(base, made, game, arena.settings.registration)}")
    if made.invite_only:
        say(f"Make its codes with: colosseum invite --event {made.name} --names teams.csv")


@event.command("list")
def list_events() -> None:
    """Show every event."""
    from colosseum.services.evaluations import events
    from colosseum.store import events as stored

    with opened() as arena:
        with arena.database.read() as sql:
            found = stored.every(sql)
        rows = [
            (e.name, events.status_of(arena, e), _times(arena, e), len(events.standings(arena, e)))
            for e in found
        ]
    table(["Event", "Status", "When", "Entrants"], rows)


@event.command()
@name_argument
@click.option("--at", help="Move the end to then, in place of ending it now.")
def end(name: str, at: str | None) -> None:
    """End an event now, which opens its answers; or move its end."""
    from colosseum.services.admin import organiser

    with operator() as acting:
        moved = organiser.move_end(acting, name, _moment(acting.arena, at) if at else None)
        say(f"Event {moved.name}: {_times(acting.arena, moved)}")


@event.command()
@name_argument
@click.argument("player")
def grant(name: str, player: str) -> None:
    """Give one entrant another entry. Their latest is the one that counts."""
    from colosseum.services.admin import organiser

    with operator() as acting:
        organiser.grant_entry(acting, name, player)
    say(f"{player} has another entry.")


@event.command()
@name_argument
@click.option("--yes", is_flag=True, help="Do not ask.")
def delete(name: str, yes: bool) -> None:
    """Delete an event with its entries and its own invites."""
    from colosseum.services.admin import organiser
    from colosseum.services.evaluations import events
    from colosseum.store import events as stored

    with operator() as acting:
        found = events.find(acting.arena, name)
        with acting.arena.database.read() as sql:
            count = len(stored.entries(sql, found.id))
        if count and not yes:
            click.confirm(
                f"This deletes {found.name} and its {count} entries for good. Go on?", abort=True
            )
        organiser.delete(acting, name)
    say(f"Deleted {found.name}.")


@event.command()
@name_argument
@click.option("--format", "file_type", type=choice("csv", "jsonl"))
@output_option
def export(name: str, file_type: str | None, output: BinaryIO) -> None:
    """Write the standings as CSV, with each entrant's label and their score on each map."""
    from colosseum.services.admin import organiser

    with opened() as arena:
        rows = organiser.results(arena, name)
    if file_type == "jsonl":
        output.writelines(json.dumps(row).encode() + b"\n" for row in rows)
    else:
        output.write(as_csv(list(rows[0]) if rows else ["rank", "name", "label"], rows))


def _moment(arena: "Arena", written: str) -> float:
    return read_time(written, arena.settings.timezone, arena.clock())


def _times(arena: "Arena", found: "Event") -> str:
    start, finish = (
        local_time(t, arena.settings.timezone) for t in (found.starts_at, found.ends_at)
    )
    return f"{start.partition(' (')[0]} to {finish}"
