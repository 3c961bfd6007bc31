"""A person's name, cookie and recovery code."""

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.web import context, navigation
from colosseum.web.cookies import with_cookie
from colosseum.web.templating import page, redirect
from colosseum.web.views import PlayerView
from colosseum.wire.arguments import Arguments, Short

blueprint = Blueprint("account", __name__)


class AccountForm(Arguments):
    name: Short = ""
    country_code: Short | None = None
    invite: Short | None = None
    code: Short = ""
    back: Short = ""


@blueprint.get("/me")
def account() -> Response:
    return _account_page(context.person_caller(), AccountForm.read(request.args))


@blueprint.post("/me")
def name_or_recover() -> Response:
    """Give the visitor a name, or switch to the player whose recovery code they entered."""
    caller, form = (
        context.person_caller(),
        AccountForm.read(context.values(context.current_request())),
    )
    known_key = caller.key
    try:
        if form.code:
            caller.key = people.recover(caller, form.code)
        else:
            with caller.arena.database.write():
                if people.visitor(caller) is people.VISITOR:
                    caller.key = people.join(caller, form.invite)
                people.choose_name(caller, form.name, form.country_code)
    except Refusal as refusal:
        if refusal.status >= 429:
            raise
        caller.key = known_key
        return _account_page(caller, form, refusal)
    return_paths = [link.path for link in navigation.build().play_links]
    return with_cookie(redirect(form.back if form.back in return_paths else "/me"), caller)


def _account_page(caller: Caller, form: AccountForm, problem: Refusal | None = None) -> Response:
    player = people.visitor(caller)
    return page(
        "account.html",
        problem.status if problem else 200,
        player=PlayerView.of(player),
        code=caller.key if player.id else None,
        form=form,
        problem=problem and problem.message,
    )
