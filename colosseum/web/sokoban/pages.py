"""What Sokoban adds to the site."""

from colosseum.games.sokoban.words import IMAGE_RULES, RULES
from colosseum.phrases import phrase
from colosseum.web.game_pages import EventPages, GamePages, Link
from colosseum.web.sokoban import event, play, scenes, views, watching
from colosseum.web.views import Part
from colosseum.web.vocabulary import plural

_PLAY = Link("/play", phrase("Sokoban"), 10)

PAGES = GamePages(
    stylesheets=["css/sokoban.css"],
    blueprints=[play.blueprint, event.blueprint],
    template_globals={"sokoban_scenes": scenes, "sokoban_practice_path": views.practice_path},
    sprites_template="sokoban/sprites.html",
    menu=[_PLAY, Link("/practice", phrase("Practice"), 50)],
    play_link=_PLAY,
    past_day_path="/practice?date={day}",
    sitemap_paths=["/play", "/practice"],
    uncrawled_paths=["/practice?", "/play/"],
    hero=views.hero,
    connect_template="sokoban/connect.html",
    llms_section=Part("sokoban/llms.txt", {"rules": RULES, "image_rule": IMAGE_RULES["image"]}),
    mcp_link=Link("/mcp", "Sokoban"),
    event=EventPages("sokoban/event_rules.html", event.screen),
    timeline=views.timeline,
    clip=watching.clip,
    replay_template="sokoban/replay.html",
    replay_values=views.replay_values,
    profile_template="sokoban/profile.html",
    podium_text=lambda row: plural(row["steps"], "step"),
    report_section=views.report_section,
    day_digest=views.day_digest,
    evaluation_template="sokoban/evaluation.html",
)
