"""The cookie that holds a person's recovery code."""

import secrets

from flask import Response, request

from colosseum.errors import Refusal
from colosseum.phrases import phrase, sentences
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.web import context
from colosseum.web.templating import redirect

NEWCOMER = "newcomer"  # Holds a secret from which a form, however often sent, makes one player.
_COOKIE_SECONDS = 400 * 86400  # The longest that browsers allow.
_ALLOW_COOKIES = phrase("Allow this site's cookies, then try again.")


def is_secure(caller: Caller) -> bool:
    """Say whether the site is reached over HTTPS, so that its cookies may insist on that."""
    return caller.base_url.startswith("https:") or request.is_secure


def with_cookie(response: Response, caller: Caller) -> Response:
    """Set the cookie, or renew it so that a regular player's never runs out."""
    response.set_cookie(
        context.COOKIE,
        caller.key or "",
        _COOKIE_SECONDS,
        httponly=True,
        secure=is_secure(caller),
        samesite="Lax",
    )
    return response


def with_newcomers_secret(response: Response, caller: Caller) -> Response:
    """Give the browser a secret for this session, unless it has one."""
    secret = request.cookies.get(NEWCOMER) or secrets.token_hex(16)
    response.set_cookie(NEWCOMER, secret, httponly=True, secure=is_secure(caller), samesite="Lax")
    return response


def newcomers_secret() -> str:
    """Return the secret that came with the form, or refuse."""
    if not (secret := request.cookies.get(NEWCOMER)):
        raise Refusal("no_cookie", _ALLOW_COOKIES)
    return secret


def join_and_repeat(caller: Caller) -> Response:
    """Make the visitor a player, and have the browser post their first action again.

    So the cookie has arrived before anything is played, and a lost reply cannot orphan a run.
    """
    again = _repeat()
    caller.key = people.join(caller)
    return with_cookie(again, caller)


def give_secret_and_repeat(caller: Caller) -> Response:
    """Give the browser a newcomer's secret, and have it post the form again with that."""
    return with_newcomers_secret(_repeat(), caller)


def _repeat() -> Response:
    """Return a redirect that repeats the post, or refuse if this is already the repeat."""
    if "joined" in request.args:
        cause = phrase("Your browser refused the cookie that holds your runs.")
        raise Refusal("no_cookie", sentences(cause, _ALLOW_COOKIES))
    return redirect(f"{request.path}?{request.query_string.decode(errors='replace')}&joined", 307)
