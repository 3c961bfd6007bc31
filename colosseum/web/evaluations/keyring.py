"""What a browser keeps of the evaluations that it starts, so that no address holds a key."""

import secrets
from typing import NamedTuple

from flask import Response, request

from colosseum.web import context, cookies

DAYS = 7
_COOKIE, _MOST_KEYS = "evaluations", 12


class Keyring(NamedTuple):
    secret: str  # The keys of the agents that this browser registers are derived from it.
    eval_keys: tuple[str, ...] = ()  # The newest first.

    @classmethod
    def new(cls) -> "Keyring":
        return cls(secrets.token_hex(16))

    @classmethod
    def sent(cls) -> "Keyring | None":
        """Return the one in the request's cookie, if there is one."""
        secret, *eval_keys = request.cookies.get(_COOKIE, "").split(".")
        return cls(secret, tuple(eval_keys[:_MOST_KEYS])) if secret else None

    def with_key(self, eval_key: str) -> "Keyring":
        newest_first = tuple(dict.fromkeys((eval_key, *self.eval_keys)))
        return self._replace(eval_keys=newest_first[:_MOST_KEYS])

    def keep(self, response: Response) -> Response:
        """Set the cookie, or renew it."""
        response.set_cookie(
            _COOKIE,
            ".".join((self.secret, *self.eval_keys)),
            DAYS * 86400,
            path="/evaluate",
            httponly=True,
            secure=cookies.is_secure(context.person_caller()),
            samesite="Lax",
        )
        return response
