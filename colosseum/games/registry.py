"""Which games there are. Shared code finds a game here, and never imports one."""

from typing import Any

from colosseum.errors import Refusal
from colosseum.games.artillery import spec as artillery
from colosseum.games.protocol import Game
from colosseum.games.sokoban import spec as sokoban
from colosseum.phrases import phrase

INSTALLED = [sokoban.SPEC, artillery.SPEC]
DEFAULT_MODE = sokoban.DAILY  # The front page's, and the one that registering opens.

GAMES = {spec.name: spec for spec in INSTALLED}
BOARDS = {board.name: board for spec in INSTALLED for board in spec.boards}
MODES = {board.mode.name: board.mode for board in BOARDS.values()}


def rules_of(game: str, version: int) -> Game[Any, Any]:
    """Return the version of a game's rules that something was stored under."""
    for rules in GAMES[game].versions if game in GAMES else ():
        if rules.version == version:
            return rules
    message = phrase(
        "This arena has no version %(version)s of the %(game)s rules. Upgrade it.",
        version=version,
        game=game,
    )
    raise Refusal("unknown_rules", message, 500)
