"""`colosseum backup`, `restore` and `verify`."""

import sys
from itertools import chain
from pathlib import Path

import click

from colosseum.cli.common import opened, say, tracked

_MOST_SHOWN = 100


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the database and the secret to FILE. Safe while the arena is running."""
    from colosseum.config import read_settings
    from colosseum.services.admin.opening import occupy_as_it_is
    from colosseum.store import backup as backups
    from colosseum.store.folder import Folder

    folder = Folder(read_settings().data)
    with occupy_as_it_is(folder):
        backups.write(folder, file)
    say(f"Wrote {file}. It holds the arena's secret, so keep it private.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Replace a stopped arena's data with the backup FILE, keeping what was there."""
    from colosseum.config import read_settings
    from colosseum.services.admin.pairing import belong_together
    from colosseum.services.days import after_restore
    from colosseum.store import backup as backups
    from colosseum.store.folder import Folder

    folder = Folder(read_settings().data)
    kept = backups.restore(file, folder, after_restore, belong_together)
    say(f"Restored into {folder.path}." + (f" What it replaced is in {kept}." if kept else ""))


@click.command()
@click.option("--rebuild", is_flag=True, help="First build the boards again from the runs.")
def verify(rebuild: bool) -> None:
    """Check the database, and work out every score and rank again from the actions."""
    from colosseum.services.admin import verification
    from colosseum.services.evaluations import results

    count = 0
    with opened() as arena:
        if rebuild:
            verification.rebuild_standings(arena)
        with arena.database.read() as sql:
            for count, problem in enumerate(
                chain(verification.problems(sql, tracked), results.problems(arena)), 1
            ):
                if count <= _MOST_SHOWN:
                    say(problem)
    say(f"Problems found: {count}." if count else "Every score and rank follows from its actions.")
    sys.exit(1 if count else 0)
