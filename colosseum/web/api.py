"""REST: one route for each operation."""

from functools import partial

from flask import Blueprint, Request

from colosseum.web import context
from colosseum.web.context import JsonReply
from colosseum.web.shortcut import View
from colosseum.wire.operation import Operation
from colosseum.wire.registry import OPERATIONS


def blueprint() -> Blueprint:
    """Return a blueprint with a route for each operation."""
    api = Blueprint("api", __name__)
    for operation in OPERATIONS:
        rule = operation.path.replace("{", "<").replace("}", ">")
        view = View(partial(_answer, operation))
        api.add_url_rule(rule, operation.path, view, methods=operation.methods)
    return api


def _answer(operation: Operation, req: Request, /, **path_values: str) -> JsonReply:
    if operation.writes and req.method == "HEAD":  # Link checkers must not make moves.
        return JsonReply({"ok": True})
    # A cookie counts only where nothing changes, so no other site can act through it.
    caller = context.agent_caller(req) if operation.writes else context.any_caller(req)
    return JsonReply(operation.call(caller, context.values(req) | path_values))
