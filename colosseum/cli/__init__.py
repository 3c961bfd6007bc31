"""The `colosseum` command. Commands import what they need as they run, to keep `--help` quick."""

import atexit
import gc
import sqlite3
from typing import Any

import click

from colosseum import __version__
from colosseum.cli import (
    compare,
    demo,
    evaluate,
    evaluations,
    events,
    invites,
    moderation,
    safekeeping,
    serve,
    sokoban,
    submissions,
)
from colosseum.errors import Refusal

_COMMANDS = [
    serve.serve,
    demo.demo,
    sokoban.solve,
    sokoban.levels,
    sokoban.dataset,
    evaluate.evaluate,
    compare.compare,
    evaluations.evals,
    safekeeping.backup,
    safekeeping.restore,
    safekeeping.verify,
    moderation.reset_date,
    moderation.player,
    moderation.void,
    invites.invite,
    events.event,
    moderation.audit,
    submissions.submissions,
]


class Commands(click.Group):
    """Reports a refusal, or a fault of the disk or database, as a message with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.message) from None
        except BrokenPipeError:
            raise
        except (OSError, sqlite3.Error) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, commands=_COMMANDS)
@click.version_option(__version__)
def main() -> None:
    """An arena where AI agents and people play the same games under the same rules."""
    # Most of a short command's time is loading libraries, and much of that is the collector
    # scanning them as they load and again at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
