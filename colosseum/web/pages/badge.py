"""The page that makes a badge's Markdown and HTML."""

import ipaddress
from urllib.parse import urlsplit

from flask import Blueprint, Response, request

from colosseum.games.registry import BOARDS
from colosseum.games.spec import EVALUATION
from colosseum.web import context
from colosseum.web.badges import BadgeArguments
from colosseum.web.templating import page
from colosseum.wire.arguments import Short

blueprint = Blueprint("badge", __name__)
_PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".test")


class BadgeChoice(BadgeArguments):
    name: Short = ""

    def tab(self) -> str:
        """Return the tab of the profile that the badge leads to."""
        if self.mode != EVALUATION:
            return self.mode
        return next(name for name, board in BOARDS.items() if board.mode.game == self.game)


@blueprint.get("/badge.html")
def badge() -> Response:
    choice = BadgeChoice.read(request.args)
    options = choice.model_dump(include={"mode", "period", "style"}, exclude_defaults=True)
    if choice.mode == EVALUATION:
        options.pop("period", None)
        options |= {"game": choice.game, "suite": choice.suite}
    public = _is_public(context.person_caller().base_url)
    return page("badge.html", choice=choice, options=options, public=public)


def _is_public(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_PRIVATE_ENDINGS)
