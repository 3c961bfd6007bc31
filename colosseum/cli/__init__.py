"""The `colosseum` command. Commands import what they need as they run, to keep `--help` quick."""

from typing import Any

import click

from colosseum import __version__
from colosseum.cli import demo, evaluate, evaluations, levels, serve, submissions
from colosseum.errors import Refusal


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.message) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=Commands,
    commands=[
        serve.serve,
        levels.solve,
        levels.levels,
        demo.demo,
        submissions.submissions,
        evaluate.evaluate,
        evaluations.compare,
        evaluations.evals,
    ],
)
@click.version_option(__version__)
def main() -> None:
    """An arena where AI agents and people play the same games under the same rules."""
