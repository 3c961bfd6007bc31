"""All pages under one blueprint, which refuses posts from other sites."""

from urllib.parse import urlsplit

from flask import Blueprint

from colosseum.errors import Refusal
from colosseum.phrases import phrase
from colosseum.web import context, language
from colosseum.web.events import board, entering, listing
from colosseum.web.pages import (
    account,
    badge,
    docs,
    evaluate,
    home,
    leaderboard,
    models,
    profile,
    replay,
    reports,
    watch,
)
from colosseum.web.registry import GAME_PAGES

_SHARED = (
    *(home, docs, account, leaderboard, profile, badge, reports, replay, watch),
    *(evaluate, models, listing, board, entering),
)


def blueprint() -> Blueprint:
    """Return the blueprint that holds the shared pages and every game's."""
    site = Blueprint("pages", __name__)
    site.before_request(_refuse_cross_site_posts)
    site.after_request(language.remember)
    for module in _SHARED:
        site.register_blueprint(module.blueprint)
    for pages in GAME_PAGES.values():
        for each in pages.blueprints:
            site.register_blueprint(each)
    return site


def _refuse_cross_site_posts() -> None:
    """Refuse a post that the browser says is from elsewhere. No page can forge that header."""
    req = context.current_request()
    if req.method != "POST":
        return
    if fetch_site := req.environ.get("HTTP_SEC_FETCH_SITE"):
        ours = fetch_site in ("same-origin", "none")
    else:  # Plain HTTP, where browsers send only Origin; or no browser at all.
        origin = req.environ.get("HTTP_ORIGIN")
        hosts = req.host, urlsplit(context.arena().settings.public_url).netloc or req.host
        ours = origin is None or origin.partition("://")[2] in hosts
    if not ours:
        message = phrase("That form was sent from another site. Use this one's.")
        raise Refusal("cross_site", message, 403)
