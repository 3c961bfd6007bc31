"""Running `colosseum` on a data folder."""

from click.testing import CliRunner

from colosseum.cli import main
from tests.support.server import environment


def colosseum(folder, *arguments, status=0, stdin=None, env=None):
    variables = environment(folder) | (env or {})
    result = CliRunner().invoke(
        main, list(map(str, arguments)), stdin, variables, catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result
