"""Which games there are. Shared code finds a game here, and never imports one."""

from typing import Any

from colosseum.errors import Refusal
from colosseum.games.artillery import spec as artillery
from colosseum.games.protocol import Game
from colosseum.games.sokoban import spec as sokoban
from colosseum.games.spec import Board, GameSpec, Mode

GAMES: dict[str, GameSpec] = {}
MODES: dict[str, Mode] = {}
BOARDS: dict[str, Board] = {}
DEFAULT_MODE = sokoban.DAILY  # The front page's, and the one that registering opens.


def register(spec: GameSpec) -> None:
    GAMES[spec.name] = spec
    MODES.update({board.mode.name: board.mode for board in spec.boards})
    BOARDS.update({board.name: board for board in spec.boards})


def rules_of(game: str, version: int) -> Game[Any, Any]:
    """Return the version of a game's rules that something was stored under."""
    for rules in GAMES[game].versions if game in GAMES else ():
        if rules.version == version:
            return rules
    message = f"This arena has no version {version} of the {game} rules. Upgrade it."
    raise Refusal("unknown_rules", message, 500)


register(sokoban.SPEC)
register(artillery.SPEC)
