"""`colosseum demo`."""

import shlex
from contextlib import closing
from pathlib import Path

import click

from colosseum.cli.common import say, tracked


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default="demo")
@click.option("--days", type=click.IntRange(0, 3650), default=30, show_default=True)
def demo(folder: Path, days: int) -> None:
    """Fill a new data FOLDER (default ./demo) with a month of labelled bot runs."""
    from colosseum.config import Settings, read_settings
    from colosseum.services.admin.demo import fill
    from colosseum.services.admin.opening import open_arena

    if folder.exists() and any(folder.iterdir()):
        raise click.ClickException(f"{folder} is not empty. The demo needs a folder of its own.")
    settings = Settings(data=folder, timezone=read_settings().timezone, move_interval=0)
    with closing(open_arena(settings, create=True)) as arena:
        for _ in tracked(fill(arena, days), days + 1, "Playing"):
            pass
    say(f"Done. See it with: COLOSSEUM_DATA={shlex.quote(str(folder))} colosseum serve")
