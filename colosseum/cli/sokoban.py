"""`colosseum solve`, `levels` and `dataset`."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TextIO

import click

from colosseum.cli.common import opened, say, table, tracked
from colosseum.cli.options import json_option, read_tiers

if TYPE_CHECKING:
    from colosseum.games.sokoban.leveltext import LevelText
    from colosseum.games.sokoban.proving import Finding
    from colosseum.services.runs.packs import NewLevel

MAX_FILE_BYTES = 16 * 2**20
file_argument = click.argument("file", type=click.File("rb"))
encoding_option = click.option("--encoding", help="Such as gbk or cp437. By default, detected.")


@click.command()
@file_argument
@encoding_option
@json_option
def solve(file: BinaryIO, encoding: str | None, as_json: bool) -> None:
    """Prove each level's optimum in an XSB, SOK, SLC or Boxoban FILE (- for standard input)."""
    for finding in _findings(_text(file, encoding)):
        entry, status, solution, problem = finding
        steps = None if solution is None else len(solution)
        if as_json:
            line = {"level": entry.number, "title": entry.title, "status": status}
            line |= {"optimal_moves": steps, "solution": solution}
            print(json.dumps(line | {"line": entry.line, "message": problem}), flush=True)
        elif problem:
            say(f"{_name(finding)}: {status}: {problem}")
        else:
            say(f"{_name(finding)}: optimum {steps}, {solution}")


@click.command()
@click.option("--tiers", callback=read_tiers, default="1-3", show_default=True)
@click.option(
    "--count", type=click.IntRange(1), default=1000, show_default=True, help="Rows in all."
)
@click.option("--seed", default="0", help="Another gives other maps.")
@click.option("--workers", type=click.IntRange(1, 256), help="Default: one a core.")
@click.option("--output", "-o", type=click.File("w"), default="-")
def dataset(
    tiers: tuple[int, ...], count: int, seed: str, workers: int | None, output: TextIO
) -> None:
    """Write JSONL of prompts with proven solutions. No map is a repeat, or from a public suite."""
    from colosseum.envs.sokoban.dataset import Dataset

    made = Dataset(tiers, count, seed.strip(), workers or len(os.sched_getaffinity(0)))
    try:
        for line in tracked(made.lines(), count, "Making maps"):
            output.write(f"{line}\n")
    except ValueError as error:
        raise click.ClickException(f"{error} Ask for fewer.") from None
    for tier, written in made.written.items():
        repeats, public = made.repeats[tier], made.public[tier]
        share = repeats / (written + repeats + public)
        left_out = f"{repeats:,} repeats ({share:.1%}), {public} public"
        say(f"Tier {tier}: {written:,} maps. Left out: {left_out}.", err=True)


@click.group()
def levels() -> None:
    """Packs of levels, for practice and as evaluation suites."""


@levels.command("import")
@file_argument
@click.option("--name", help="The pack's name. By default, the file's.")
@encoding_option
def import_pack(file: BinaryIO, name: str | None, encoding: str | None) -> None:
    """Add the levels of FILE (- for standard input) as a pack, the largest as unproven."""
    from colosseum.games.registry import GAMES
    from colosseum.games.sokoban.game import SOKOBAN
    from colosseum.games.sokoban.proving import without_proof
    from colosseum.services.runs import packs

    counts = Counter[str]()

    def playable() -> Iterator[packs.NewLevel]:
        for finding in map(without_proof, _findings(_text(file, encoding))):
            if level := _new_level(finding):
                if not counts["imported"]:
                    say(f"Importing, starting with {_name(finding)}.", err=True)
                counts.update(imported=1, unproven=level.optimal is None, best=bool(level.best))
                yield level
            else:
                counts.update(skipped=1)
                cause = finding.problem or f"line {finding.entry.line}: it is already solved"
                say(f"Skipped {_name(finding)}: {cause}", err=True)
        if not counts["imported"]:
            raise click.ClickException("No level could be imported.")

    with opened() as arena:
        name = packs.add(arena, name or Path(file.name).stem, GAMES[SOKOBAN.name].rules, playable())
    tally = f"{counts['imported']} imported, {counts['skipped']} skipped"
    say(f"Pack {name}: {tally}. Play at /practice?pack={name}")
    if counts["unproven"]:
        solved = f"The file has a valid solution for {counts['best']} of them."
        say(f"{counts['unproven']} unproven: too large to search, but playable. {solved}")


def _new_level(finding: "Finding") -> "NewLevel | None":
    from colosseum.games.sokoban.game import layout_of, unproven_layout
    from colosseum.services.runs.packs import NewLevel

    entry, solution = finding.entry, finding.solution or ""
    credits = entry.number, entry.title, entry.author
    if entry.level and finding.status == "unproven":
        return NewLevel(*credits, None, unproven_layout(entry.level, solution), best=solution)
    if entry.level and solution:
        return NewLevel(*credits, len(solution), layout_of(entry.level, solution))
    return None


@levels.command("list")
def list_packs() -> None:
    """Show the packs."""
    from colosseum.store import packs

    with opened() as arena, arena.database.read() as sql:
        table(["Pack", "Levels"], packs.sizes(sql).items())


@levels.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a pack. Runs and evaluations of its levels stay."""
    from colosseum.services.runs import packs

    with opened() as arena:
        packs.remove(arena, name)
    say(f"Removed {name}.")


def _findings(text: "LevelText") -> Iterator["Finding"]:
    from colosseum.games.sokoban.levels import read_levels
    from colosseum.games.sokoban.proving import prove

    entries, lines = read_levels(text), text.count_lines()
    return map(prove, tracked(entries, lines, "Proving, at line", lambda each: each.line))


def _text(file: BinaryIO, encoding: str | None) -> "LevelText":
    from colosseum.games.sokoban.levels import holds_levels
    from colosseum.games.sokoban.leveltext import LevelText, not_a_level_file

    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise click.ClickException(f"The file is over {MAX_FILE_BYTES >> 20} MB. Split it.")
    text = LevelText.decode(data, encoding)
    if not holds_levels(text):
        raise not_a_level_file("it holds no Sokoban board (rows of # @ $ and .)")
    return text


def _name(finding: "Finding") -> str:
    entry = finding.entry
    return f"Level {entry.number}" + (f" ({entry.title})" if entry.title else "")
