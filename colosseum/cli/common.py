"""What commands share: the arena, and the terminal."""

import getpass
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeVar

from colosseum.text import one_line

if TYPE_CHECKING:
    from colosseum.services.admin.operator import Operator
    from colosseum.services.arena import Arena

T = TypeVar("T")
_REPORT_SECONDS = 1.0


@contextmanager
def opened(create: bool = False) -> Iterator["Arena"]:
    """Yield the arena that the settings name."""
    from colosseum.config import read_settings
    from colosseum.services.admin.opening import open_arena
    from colosseum.services.days import settle_zone

    with closing(open_arena(read_settings(), create)) as arena:
        settle_zone(arena)
        yield arena


@contextmanager
def operator(reason: str = "") -> Iterator["Operator"]:
    """Yield the arena's operator, whose acts go in the audit log under this user's name."""
    from colosseum.services.admin.operator import Operator

    with opened() as arena:
        yield Operator(arena, os.environ.get("SUDO_USER") or getpass.getuser(), reason)


def say(text: str, err: bool = False) -> None:
    """Print one line, without any character that could steer the terminal."""
    # Looked up now, since a progress bar swaps the streams to keep itself below the output.
    stream = sys.stderr if err else sys.stdout
    encoding = stream.encoding or "utf-8"
    shown = one_line(text).encode(encoding, "backslashreplace").decode(encoding)
    print(shown, file=stream, flush=True)


def tracked(
    items: Iterable[T], total: int, doing: str, place: Callable[[T], int] | None = None
) -> Iterator[T]:
    """Yield the items, with progress on standard error: a bar, or in a log a line now and then.

    Progress counts the items, unless `place` says how far towards `total` each one is.
    """
    placed = ((place(item) if place else count, item) for count, item in enumerate(items, 1))
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        console, shared = Console(stderr=True), sys.stdout.isatty()
        with Progress(*columns, console=console, transient=True, redirect_stdout=shared) as bar:
            task = bar.add_task(doing, total=total)
            for done, item in placed:
                yield item
                bar.update(task, completed=done)
        return
    reported = time.monotonic()
    for done, item in placed:
        yield item
        if time.monotonic() > reported + _REPORT_SECONDS:
            say(f"{doing}: {done} of {total}", err=True)
            reported = time.monotonic()


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table whose cells stay plain text."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    shown = Table(
        *(Column(c, overflow="fold") for c in columns), box=box.SIMPLE_HEAD, pad_edge=False
    )
    for row in rows:
        shown.add_row(*("" if cell is None else one_line(str(cell)) for cell in row))
    Console(markup=False, emoji=False, width=None if sys.stdout.isatty() else 200).print(shown)
