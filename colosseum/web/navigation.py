"""The site's links, with those that each game adds, sorted by what a visitor came for."""

from collections.abc import Iterable
from typing import NamedTuple

from colosseum.games.registry import DEFAULT_MODE, GAMES
from colosseum.phrases import phrase
from colosseum.web.game_pages import Link
from colosseum.web.registry import GAME_PAGES, pages_of_board

# The hundreds of a link's order choose its section, for a game's links too.
_SECTIONS = (phrase("Play"), phrase("Send in an agent"), phrase("Compare"), phrase("Host"))
_BOARD = Link("/leaderboard", phrase("Leaderboard"), 200)
_MENU = (
    Link("/events", phrase("Events"), 90),
    Link("/docs", phrase("Quick start"), 100),
    Link("/evaluate", phrase("Evaluate an agent"), 110),
    Link("/docs/API.md", phrase("API reference"), 120),
    Link("/badge.html", phrase("Badges"), 130),
    _BOARD,
    Link("/leaderboard?mode=eval", phrase("Evaluated agents"), 210),
    Link("/models", phrase("Models"), 220),
    Link("/reports", phrase("Daily reports"), 290),
    Link("/docs/events.md", phrase("Run an event"), 300),
    Link("/docs/deploying.md", phrase("Deploy an arena"), 310),
    Link("/docs/operating.md", phrase("Settings and limits"), 320),
)
_FOOTER = (
    Link("/docs/trust.md", phrase("What the arena proves"), 10),
    Link("/openapi.json", "OpenAPI", 200),
    Link("/llms.txt", "llms.txt", 300),
)


class Section(NamedTuple):
    title: str
    links: list[Link]  # The title leads to the first.
    is_current: bool


class Navigation(NamedTuple):
    links: list[Link]
    footer: list[Link]
    play_path: str  # The default game's.
    play_links: list[Link]
    practice_links: dict[str, Link]  # By the game's title.

    def is_play_page(self, path: str) -> bool:
        return any(link.path == path for link in self.play_links)

    def menu(self, path: str) -> list[Section]:
        """Return the menu of the page at `path`. From a game, it leads to the people's board."""
        peoples = _BOARD._replace(path=f"{_BOARD.path}?who=people")
        board = peoples if self.is_play_page(path) else _BOARD
        links = [board if link == _BOARD else link for link in self.links]
        groups = ([link for link in links if link.order // 100 == n] for n in range(len(_SECTIONS)))
        return [
            Section(title, group, any(link.path == path for link in group))
            for title, group in zip(_SECTIONS, groups, strict=True)
        ]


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
