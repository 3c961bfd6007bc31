"""A player's profile."""

from flask import Blueprint, Response, request

from colosseum.services import days, profiles
from colosseum.web import context
from colosseum.web.templating import page
from colosseum.wire.arguments import Arguments, BoardName, PageNumber

blueprint = Blueprint("profile", __name__)


class Choice(Arguments):
    mode: BoardName | None = None
    page: PageNumber = 1


@blueprint.get("/agent/<name>")
def profile(name: str) -> Response:
    arena, choice = context.arena(), Choice.read(request.args)
    found = profiles.profile(arena, name, choice.mode, choice.page)
    return page("profile.html", profile=found, choice=choice, calendar=days.calendar(arena))
