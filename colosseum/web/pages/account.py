"""A person's name, cookie and recovery code."""

from urllib.parse import quote

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.web import context, cookies, errors, navigation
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
    caller = context.person_caller()
    form = AccountForm.read(context.values(context.current_request()))
    if not form.code and people.visitor(caller) is people.VISITOR:
        if not request.cookies.get(cookies.NEWCOMER):
            return cookies.give_secret_and_repeat(caller)
        # Every press of Save then comes to the same player, whichever reply the browser gets.
        caller.key = people.newcomers_code(caller.arena, cookies.newcomers_secret())
    try:
        if form.code:
            caller.key = people.recover(caller, form.code)
        else:
            _name(caller, form)
    except Refusal as refusal:
        if refusal.status >= 429:
            raise
        return _signed_in(_account_page(caller, form, refusal), caller)
    return_paths = [link.path for link in navigation.build().play_links]
    back = form.back if form.back.partition("?")[0] in return_paths else "/me"
    return _signed_in(redirect(quote(back, safe="/?=&")), caller)


def _name(caller: Caller, form: AccountForm) -> None:
    """Store the player if they are new, and their name; or neither."""
    with caller.arena.database.write():
        if people.visitor(caller) is people.VISITOR:
            people.join(caller, form.invite, caller.key)
        people.choose_name(caller, form.name, form.country_code)


def _signed_in(response: Response, caller: Caller) -> Response:
    """Give the browser its player's cookie in place of a newcomer's, if it has a player."""
    if people.visitor(caller) is people.VISITOR:
        return response
    if cookies.NEWCOMER in request.cookies:
        response.delete_cookie(cookies.NEWCOMER)
    return cookies.with_cookie(response, caller)


def _account_page(caller: Caller, form: AccountForm, problem: Refusal | None = None) -> Response:
    player = people.visitor(caller)
    return page(
        "account.html",
        problem.status if problem else 200,
        player=PlayerView.of(player),
        code=caller.key if player.id else None,
        form=form,
        problem=problem and errors.for_people(problem),
    )
