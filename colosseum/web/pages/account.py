"""A person's name, cookie and recovery code."""

from flask import Blueprint, Response, request

from colosseum.errors import Refusal
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.web import context
from colosseum.web.templating import page, redirect
from colosseum.wire.arguments import Arguments, Short

blueprint = Blueprint("account", __name__)
_COOKIE_SECONDS = 400 * 86400  # The longest that browsers allow.
_RETURN_PATHS = ("/play", "/arena/daily")


class AccountForm(Arguments):
    name: Short = ""
    country_code: Short | None = None
    invite: Short | None = None
    code: Short = ""
    back: Short = ""


def with_cookie(response: Response, caller: Caller) -> Response:
    """Set the cookie, or renew it so that a regular player's never runs out."""
    secure = caller.base_url.startswith("https:") or request.is_secure
    response.set_cookie(
        context.COOKIE,
        caller.key or "",
        _COOKIE_SECONDS,
        httponly=True,
        secure=secure,
        samesite="Lax",
    )
    return response


def join_and_repeat(caller: Caller) -> Response:
    """For a visitor's first action. The browser posts it again, now with a cookie.

    So the cookie has arrived before anything is played, and a lost reply cannot orphan a run.
    """
    if "joined" in request.args:
        raise Refusal("no_cookie", "Your browser refused the cookie that holds your runs.")
    caller.key = people.join(caller)
    again = f"{request.path}?{request.query_string.decode(errors='replace')}&joined"
    return with_cookie(redirect(again, 307), caller)


@blueprint.get("/me")
def me() -> Response:
    return _show(context.person(), AccountForm.read(request.args))


@blueprint.post("/me")
def change() -> Response:
    caller, form = context.person(), AccountForm.read(context.values(context.current()))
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
        return _show(caller, form, refusal)
    return with_cookie(redirect(form.back if form.back in _RETURN_PATHS else "/me"), caller)


def _show(caller: Caller, form: AccountForm, problem: Refusal | None = None) -> Response:
    player = people.visitor(caller)
    code = caller.key if player.id else None
    status = problem.status if problem else 200
    return page("account.html", status, player=player, code=code, form=form, problem=problem)
