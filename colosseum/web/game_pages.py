"""What a game adds to the site. Every field has a default, so a game may give none."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from flask import Blueprint

from colosseum.games.protocol import Json
from colosseum.services.arena import Caller
from colosseum.services.community.reports import Report
from colosseum.services.play.replays import Replay
from colosseum.services.play.watching import News
from colosseum.services.runs.plays import Play
from colosseum.web import timelines
from colosseum.web.timelines import Clip, Timeline
from colosseum.web.views import Part


class Link(NamedTuple):
    path: str
    label: str
    order: int = 100  # Lower comes first. In the menu, the hundreds choose the section.


class DayDigest(NamedTuple):
    """A closed day in short, for the list of reports and for their feed."""

    sentence: str = ""
    cells: Sequence[tuple[str, object, bool]] = ()  # Heading, value, and whether phones omit it.


class EventPages(NamedTuple):
    """How a person plays the game in an event."""

    rules_template: str  # Read before the first map's clock starts.
    screen: Callable[[Play], Part]  # A whole page. It is also given `seat`, a SeatView.


@dataclass(frozen=True, kw_only=True)
class GamePages:
    """Functions here return views (see views.py). A `_template` is a name under templates/."""

    blueprints: Sequence[Blueprint] = ()
    template_globals: Mapping[str, object] = field(default_factory=dict)
    stylesheets: Sequence[str] = ()  # Names under static/.
    sprites_template: str | None = None  # SVG symbols, placed once on a page that draws the game.

    # Links
    menu: Sequence[Link] = ()
    footer: Sequence[Link] = ()
    play_link: Link | None = None  # Where a person plays today's puzzle.
    practice_link: Link | None = None
    past_day_path: str | None = None  # Where a closed day is played again, with `{day}` in it.
    sitemap_paths: Sequence[str] = ()
    uncrawled_paths: Sequence[str] = ()  # For robots.txt.

    # Introductions
    hero: Callable[[Caller], Part] | None = None  # The front page shows the default game's.
    connect_template: str | None = None  # Macros `prompt()` and `curl()`, for the quick start.
    llms_section: Part | None = None
    mcp_link: Link | None = None  # For the list in llms.txt.

    # Events
    event: EventPages | None = None  # Without it, only agents can enter.

    # Replays
    timeline: Callable[[Replay], Timeline] = timelines.of_actions
    clip: Callable[[News, str], Clip] = timelines.clip_of_actions  # Given the last one's `place`.
    replay_template: str = "run.html"  # A game's own extends this one.
    replay_values: Callable[[Caller, Replay], Json] = lambda caller, replay: {}

    # Results
    profile_template: str = "profile.html"  # A game's own extends this one.
    podium_text: Callable[[Json], str] | None = None  # For a board's row; else its first column.
    report_section: Callable[[Report, str], Part] | None = None  # For a mode in `Report.maps`.
    day_digest: Callable[[Json], DayDigest] = lambda figures: DayDigest()
    evaluation_template: str = "evals/overview.html"  # A game's own extends this one.
