"""All pages under one blueprint, which refuses posts from other sites."""

from urllib.parse import urlsplit

from flask import Blueprint

from colosseum.errors import Refusal
from colosseum.web import context
from colosseum.web.artillery import benchmark
from colosseum.web.artillery import play as artillery
from colosseum.web.pages import (
    account,
    badge,
    docs,
    home,
    leaderboard,
    models,
    profile,
    replay,
    reports,
)
from colosseum.web.sokoban import play as sokoban

_PAGES = (
    account,
    artillery,
    badge,
    benchmark,
    docs,
    home,
    leaderboard,
    models,
    profile,
    replay,
    reports,
    sokoban,
)


def blueprint() -> Blueprint:
    site = Blueprint("pages", __name__)
    site.before_request(_refuse_cross_site_posts)
    for module in _PAGES:
        site.register_blueprint(module.blueprint)
    return site


def _refuse_cross_site_posts() -> None:
    """Refuse a post that the browser says is from elsewhere. No page can forge that header."""
    req = context.current()
    if req.method != "POST":
        return
    if fetch_site := req.environ.get("HTTP_SEC_FETCH_SITE"):
        ours = fetch_site in ("same-origin", "none")
    else:  # Plain HTTP, where browsers send only Origin; or no browser at all.
        origin = req.environ.get("HTTP_ORIGIN")
        hosts = req.host, urlsplit(context.arena().settings.public_url).netloc or req.host
        ours = origin is None or origin.partition("://")[2] in hosts
    if not ours:
        raise Refusal("cross_site", "That form was sent from another site. Use this one's.", 403)
