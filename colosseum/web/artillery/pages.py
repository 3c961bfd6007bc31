"""What artillery adds to the site."""

from colosseum.phrases import phrase
from colosseum.web.artillery import benchmark, event, free_play, play, views, watching
from colosseum.web.game_pages import EventPages, GamePages, Link
from colosseum.web.views import Part
from colosseum.web.vocabulary import plural
from colosseum.wire.artillery.replies import RULES

_PLAY = Link("/arena/daily", phrase("Daily Shot"), 20)

PAGES = GamePages(
    stylesheets=["css/artillery.css"],
    blueprints=[play.blueprint, free_play.blueprint, benchmark.blueprint, event.blueprint],
    menu=[_PLAY, Link("/arena", phrase("Artillery benchmark"), 250)],
    footer=[Link("/contact", phrase("Submit a result"))],
    play_link=_PLAY,
    practice_link=Link("/arena/play", phrase("Play the benchmark maps")),
    sitemap_paths=["/arena", "/arena/daily", "/arena/play", "/contact"],
    uncrawled_paths=["/arena/play?"],
    connect_template="artillery/connect.html",
    llms_section=Part("artillery/llms.txt", {"rules": RULES}),
    mcp_link=Link("/api/arena/mcp", "artillery"),
    event=EventPages("artillery/event_rules.html", event.screen),
    timeline=views.timeline,
    clip=watching.clip,
    replay_template="artillery/replay.html",
    replay_values=views.replay_values,
    profile_template="artillery/profile.html",
    podium_text=lambda row: plural(row["points"], "point"),
    evaluation_template="artillery/evaluation.html",
)
