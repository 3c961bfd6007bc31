"""For `flask run` and `flask shell`."""

from colosseum.web.factory import create_app

__all__ = ["create_app"]
