"""`colosseum compare`."""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import combinations
from pathlib import Path
from string import ascii_uppercase as LETTERS
from typing import TYPE_CHECKING

import click

from colosseum.cli.common import opened, say, table
from colosseum.cli.options import json_option
from colosseum.cli.summaries import Json, cost_text, perfect_text, score_text

if TYPE_CHECKING:
    from colosseum.services.evaluations.results import Results

WORSE, UNFINISHED = 1, 3


@click.command()
@click.argument("names", metavar="A B [MORE]...", nargs=-1)
@click.option(
    "--fail-if-worse", is_flag=True, help="Exit with 1 if A is surely worse than another."
)
@json_option
def compare(names: Sequence[str], fail_if_worse: bool, as_json: bool) -> None:
    """Is A better than B? Each is an id, a label or model for its latest, or an exported file."""
    from colosseum.services.evaluations import comparison

    if not 2 <= len(names) <= len(LETTERS):
        raise click.UsageError(f"Give from 2 to {len(LETTERS)} evaluations.")
    with _reports(names) as reports:
        pairs = {
            (a, b): comparison.compare(reports[a], reports[b])
            for a, b in combinations(range(len(reports)), 2)
        }
        sides = [report.headline() | report.usage() for report in reports]
        settings = comparison.differing_settings(reports)
    if as_json:
        many = {"evaluations": sides, "pairs": list(pairs.values()), "differing_settings": settings}
        click.echo(json.dumps(pairs[0, 1] if len(pairs) == 1 else many))
    else:
        _print_sides(names, sides, settings)
        for (a, b), found in pairs.items():
            _print_pair(found, {"a": LETTERS[a], "b": LETTERS[b]}, in_full=len(pairs) == 1)
    if fail_if_worse:
        _exit_if_worse([found for (a, _), found in pairs.items() if a == 0])


@contextmanager
def _reports(names: Sequence[str]) -> Iterator[list["Results"]]:
    """Find each evaluation. Files are read into a scratch arena, and leave nothing behind."""
    from colosseum.config import Settings
    from colosseum.evals import importing
    from colosseum.services.admin.opening import open_arena
    from colosseum.services.evaluations import results

    with ExitStack() as stack:
        if files := [name for name in names if _is_file(name)]:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            scratch = stack.enter_context(closing(open_arena(Settings(data=folder), create=True)))
        if len(files) < len(names):
            arena = stack.enter_context(opened())
        yield [
            importing.load(scratch, Path(name).read_bytes())
            if name in files
            else results.find(arena, name)
            for name in names
        ]


def _is_file(name: str) -> bool:
    return name.lower().endswith((".jsonl", ".json")) or (
        not name.isdecimal() and Path(name).is_file()
    )


def _print_sides(
    names: Sequence[str], sides: list[Json], settings: dict[str, list[object]]
) -> None:
    table(
        ["", "ID", "Player", "Score", "Perfect", "Tokens in", "Tokens out", "Cost", "Seconds"],
        map(_side_row, LETTERS, names, sides),
    )
    if settings:
        rows = ((name, *(str(value)[:60] for value in values)) for name, values in settings.items())
        table(["Differing setting", *LETTERS[: len(sides)]], rows)
    if "prompt_version" in settings:
        say("Their prompt versions differ, so they were not told quite the same.")


def _side_row(letter: str, name: str, side: Json) -> tuple[object, ...]:
    return (
        letter,
        name if _is_file(name) else side["id"],
        side["title"] + " (self-reported)" * side["self_reported"],
        score_text(side),
        perfect_text(side),
        side["input_tokens"] or None,  # An agent's are not known.
        side["output_tokens"] or None,
        cost_text(side),
        round(side["seconds"]),
    )


def _print_pair(found: Json, letters: dict[str, str], in_full: bool) -> None:
    if found["maps"]:
        _print_lead(found, letters)
    if unproven := found["unproven"]:
        _print_share(f"solves of {unproven['maps']} unproven levels", unproven, letters)
    for side, labels in found["missing"].items():
        if labels:
            say(f"Allowing for what {letters[side]} has not finished: {', '.join(labels)}")
    if in_full and found["widest"]:
        rows = ((row["map"], f"{row['a']:.1f}", f"{row['b']:.1f}") for row in found["widest"])
        table(["Where they differ most", *letters.values()], rows)


def _print_lead(found: Json, letters: dict[str, str]) -> None:
    lead = "{difference:+.1f} (95%: {ci_low:+.1f} to {ci_high:+.1f}) on {maps} maps".format(**found)
    say(f"{letters['a']} − {letters['b']} = {lead}")
    if (better := found["verdict"]) != "too_close":
        say(f"{found[better]['title']} ({letters[better]}) is better.")
    elif needed := found["maps_to_settle"]:
        say(f"Too close to call. If this gap is real, about {needed:,} maps would settle it.")
        for command in found["commands_to_settle"]:
            say(command)
    elif any(found["missing"].values()):
        say("Too close to call.")
    else:
        say("Too close to call: there is no gap to settle.")
    _print_share("perfect solves", found["perfect"], letters)


def _print_share(what: str, gap: Json, letters: dict[str, str]) -> None:
    lead = "{difference:+.0f} points (95%: {ci_low:+.0f} to {ci_high:+.0f})".format(**gap)
    ahead = letters.get(gap["verdict"])
    say(f"In {what}, {lead}: " + (f"{ahead} has more." if ahead else "too close to call."))


def _exit_if_worse(pairs: list[Json]) -> None:
    """Exit if A is surely worse, or if unfinished maps could hide that it is."""
    if any(found["verdict"] == "b" for found in pairs):
        say("A is worse.", err=True)
        sys.exit(WORSE)
    if any(any(found["missing"].values()) for found in pairs):
        say("Some maps have no result, so A cannot be shown to hold up.", err=True)
        sys.exit(UNFINISHED)
