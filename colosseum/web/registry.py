"""The games' pages. No other shared module of the site imports a game."""

from colosseum.games.registry import BOARDS
from colosseum.web.artillery.pages import PAGES as ARTILLERY
from colosseum.web.game_pages import GamePages
from colosseum.web.sokoban.pages import PAGES as SOKOBAN

GAME_PAGES: dict[str, GamePages] = {"sokoban": SOKOBAN, "artillery": ARTILLERY}
_DEFAULTS = GamePages()


def pages_of(game: str) -> GamePages:
    """Return the game's pages, or the defaults if it lists none."""
    return GAME_PAGES.get(game, _DEFAULTS)


def pages_of_board(board: str) -> GamePages:
    """Return the pages of the game that is played for a board, or in the mode of that name."""
    return pages_of(BOARDS[board].mode.game)
