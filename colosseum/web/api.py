"""REST: one route for each operation."""

from collections.abc import Callable

from flask import Blueprint, Response

from colosseum.web import context
from colosseum.wire.operation import Operation
from colosseum.wire.registry import OPERATIONS


def blueprint() -> Blueprint:
    """Return a blueprint with a route for each operation."""
    api = Blueprint("api", __name__)
    for operation in OPERATIONS:
        rule = operation.path.replace("{", "<").replace("}", ">")
        api.add_url_rule(rule, operation.path, _view(operation), methods=operation.methods)
    return api


def _view(operation: Operation) -> Callable[..., Response]:
    def view(**path_values: str) -> Response:
        req = context.current_request()
        if operation.writes and req.method == "HEAD":  # Link checkers must not make moves.
            return context.json_response({"ok": True})
        # A cookie counts only where nothing changes, so no other site can act through it.
        caller = context.agent_caller(req) if operation.writes else context.any_caller(req)
        return context.json_response(operation.call(caller, context.values(req) | path_values))

    return view
