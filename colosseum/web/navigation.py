"""The site's links: its own, with those that each game adds."""

from collections.abc import Iterable
from typing import NamedTuple

from colosseum.games.registry import DEFAULT_MODE, GAMES
from colosseum.web.game_pages import Link
from colosseum.web.registry import GAME_PAGES, pages_of_board

_MENU = (
    Link("/leaderboard", "Leaderboard", 200),
    Link("/models", "Models", 300),
    Link("/reports", "Reports", 400),
    Link("/docs", "Docs", 500),
)
_FOOTER = (
    Link("/docs/trust.md", "What the arena proves", 10),
    Link("/evaluate", "Evaluate an agent", 15),
    Link("/badge.html", "Badges", 20),
    Link("/openapi.json", "OpenAPI", 200),
    Link("/llms.txt", "llms.txt", 300),
)


class Navigation(NamedTuple):
    menu: list[Link]
    footer: list[Link]
    play_path: str  # The default game's.
    play_links: list[Link]
    practice_links: dict[str, Link]  # By the game's title.


def build() -> Navigation:
    """Gather the links of the site and of every game."""
    games = GAME_PAGES.values()
    default = pages_of_board(DEFAULT_MODE.name).play_link
    return Navigation(
        _in_order(_MENU, *(pages.menu for pages in games)),
        _in_order(_FOOTER, *(pages.footer for pages in games)),
        default.path if default else "/docs",
        [pages.play_link for pages in games if pages.play_link],
        {GAMES[game].title: p.practice_link for game, p in GAME_PAGES.items() if p.practice_link},
    )


def _in_order(*groups: Iterable[Link]) -> list[Link]:
    return sorted((link for group in groups for link in group), key=lambda link: link.order)
