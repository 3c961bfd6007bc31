"""`colosseum solve` and `colosseum levels`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from colosseum.cli.common import json_option, opened, say, table, tracked

if TYPE_CHECKING:
    from colosseum.games.sokoban.leveltext import LevelText
    from colosseum.games.sokoban.proving import Finding

MAX_FILE_BYTES = 16 * 2**20
file_argument = click.argument("file", type=click.File("rb"))


@click.command()
@file_argument
@json_option
def solve(file: BinaryIO, as_json: bool) -> None:
    """Prove the optimum of each level in an XSB, SOK or Boxoban FILE (- for standard input)."""
    for finding in _findings(file):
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


@click.group()
def levels() -> None:
    """Packs of levels, for practice and as evaluation suites."""


@levels.command("import")
@file_argument
@click.option("--name", help="The pack's name. By default, the file's.")
def import_pack(file: BinaryIO, name: str | None) -> None:
    """Add the solvable levels of FILE (- for standard input) as a pack."""
    from colosseum.games.registry import GAMES
    from colosseum.games.sokoban.game import SOKOBAN, layout_of
    from colosseum.services.runs import packs

    imported = skipped = 0

    def solved() -> Iterator[packs.NewLevel]:
        nonlocal imported, skipped
        for finding in _findings(file):
            entry, solution = finding.entry, finding.solution
            if entry.level and solution:
                if not imported:
                    say(f"Importing from {_name(finding)} on.", err=True)
                imported += 1
                layout = layout_of(entry.level, solution)
                yield packs.NewLevel(entry.number, entry.title, entry.author, len(solution), layout)
            else:
                skipped += 1
                cause = finding.problem or f"line {finding.entry.line}: it is already solved"
                say(f"Skipped {_name(finding)}: {cause}", err=True)
        if not imported:
            raise click.ClickException("No level could be imported.")

    with opened() as arena:
        name = packs.add(arena, name or Path(file.name).stem, GAMES[SOKOBAN.name].rules, solved())
    say(f"Pack {name}: {imported} imported, {skipped} skipped. Play at /practice?pack={name}")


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


def _findings(file: BinaryIO) -> Iterator["Finding"]:
    from colosseum.games.sokoban.levels import read_levels
    from colosseum.games.sokoban.proving import prove

    text, entry = _text(file), None
    entries, lines = read_levels(text), text.count_lines()
    for entry in tracked(entries, lines, "Proving, at line", lambda each: each.line):
        yield prove(entry)
    if entry is None:
        raise click.ClickException("The file holds no Sokoban board (rows of # @ $ and .).")


def _text(file: BinaryIO) -> "LevelText":
    from colosseum.games.sokoban.leveltext import LevelText

    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise click.ClickException(f"The file is over {MAX_FILE_BYTES >> 20} MB. Split it.")
    return LevelText.decode(data)


def _name(finding: "Finding") -> str:
    entry = finding.entry
    return f"Level {entry.number}" + (f" ({entry.title})" if entry.title else "")
