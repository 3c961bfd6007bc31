"""Options that several commands take."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from colosseum.text import slug

Command = Callable[..., Any]


class Number(click.FloatRange):
    """A float in a range. Click's own lets `nan` through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("give a number", param, ctx)
        return number


def choice(*names: str) -> click.Choice[str]:
    """Return a choice that may be typed in any letter case."""
    return click.Choice(names, case_sensitive=False)


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Return one decorator that adds all these options, in this order."""

    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def flag_of(name: str) -> str:
    """Return a parameter's name as it is typed: `--base-url` for `base_url`."""
    return f"--{name.replace('_', '-')}"


def read_tiers(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    """Return the tiers in a list such as `1,3` or `2-4`."""
    if text is None:
        return None
    tiers: set[int] = set()
    for part in re.split(r"[,\s]+", text.strip()):
        ends = re.fullmatch(r"([1-8])(?:[-–]([1-8]))?", part)
        if not (ends and (span := range(int(ends[1]), int(ends[2] or ends[1]) + 1))):
            raise click.BadParameter("give tiers from 1 to 8, such as 1,3 or 2-4")
        tiers.update(span)
    return tuple(sorted(tiers))


def _game(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    from colosseum.games.registry import GAMES

    if slug(name) not in GAMES:
        raise click.UsageError(f"--game is one of {', '.join(GAMES)}.")
    return slug(name)


def _suite(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    return name and slug(name)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
reason_option = click.option("--reason", default="", help="For the audit log.")
output_option = click.option("--output", "-o", type=click.File("wb"), default="-")
html_option = click.option(
    "--html", type=click.Path(dir_okay=False, path_type=Path), help="The report's file."
)
suite_options = together(
    click.option("--game", callback=_game, help="Default: that of the daily puzzle."),
    click.option(
        "--suite", callback=_suite, help="quick (the default), standard, hard, or an imported pack."
    ),
    click.option("--tiers", callback=read_tiers, help="Such as 1,3 or 2-4."),
)
price_options = together(
    *(
        click.option(f"--{kind}-price", type=Number(0, 10**6), help=f"For a million {kind} tokens.")
        for kind in ("input", "cached", "output")
    )
)
