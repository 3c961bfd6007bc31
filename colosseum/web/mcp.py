"""MCP over stateless Streamable HTTP, in both the handshake and the per-request era.

The SDK validates; dispatch is here, as bridging its ASGI server would triple a call's cost.
"""

import base64
import ipaddress
from copy import copy
from functools import partial
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

from flask import Blueprint, Request, Response
from mcp.shared import inbound
from mcp_types import PROTOCOL_VERSION_META_KEY, SERVER_INFO_META_KEY, jsonrpc, methods
from mcp_types.version import (
    HANDSHAKE_PROTOCOL_VERSIONS,
    LATEST_HANDSHAKE_VERSION,
    MODERN_PROTOCOL_VERSIONS,
)
from pydantic import ValidationError
from pydantic_core import from_json

from colosseum import __version__
from colosseum.errors import Refusal, quoted
from colosseum.games.protocol import Json
from colosseum.services.arena import Caller
from colosseum.web import context
from colosseum.web.context import JsonReply
from colosseum.web.shortcut import View
from colosseum.wire.invitation import with_admission
from colosseum.wire.registry import TOOLBOXES
from colosseum.wire.tool import Tool, Toolbox

_UNSTATED_VERSION = "2025-03-26"  # The last version without the header, and the only with batches.
_MAX_BATCH = 20
_CAPABILITIES: Json = {"tools": {}, "resources": {}, "prompts": {}}
_CACHEABLE = {"ttlMs": 3_600_000, "cacheScope": "public"}
# Some clients ask for these whatever the capabilities say, and treat an error as fatal.
_EMPTY_LISTS = {
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
    "prompts/list": "prompts",
}


class RpcError(Exception):
    def __init__(self, code: int, message: str, status: int, data: Any = None) -> None:
        self.status = status
        self.error = {"code": code, "message": message} | ({"data": data} if data else {})


def blueprint() -> Blueprint:
    """Return a blueprint with one endpoint for each toolbox."""
    mcp = Blueprint("mcp", __name__)
    for path, toolbox in TOOLBOXES.items():
        mcp.add_url_rule(path, toolbox.name, View(partial(_serve, toolbox)), methods=["POST"])
    return mcp


def _serve(toolbox: Toolbox, req: Request) -> WSGIApplication:
    caller = context.agent_caller(req)
    _check_origin(req, caller)
    if req.query_string:
        caller.key = req.args.get("api_key") or caller.key
    try:
        message = from_json(context.body(req), allow_inf_nan=False)
    except ValueError as error:
        reply, status = _failure(None, RpcError(jsonrpc.PARSE_ERROR, f"Not JSON: {error}", 400))
        return JsonReply(reply, status)
    answer = partial(_answer, toolbox, caller, req)
    if isinstance(message, list) and _may_batch(req, message):
        replies = [reply for reply, _ in map(answer, message) if reply]
        return JsonReply(replies) if replies else _accepted()
    reply, status = answer(message)
    return JsonReply(reply, status) if reply else _accepted()


def _accepted() -> Response:
    response = Response(status=202)
    del response.headers["Content-Type"]
    return response


def _may_batch(req: Request, messages: list[Any]) -> bool:
    version = req.headers.get(inbound.MCP_PROTOCOL_VERSION_HEADER, _UNSTATED_VERSION)
    return version == _UNSTATED_VERSION and 0 < len(messages) <= _MAX_BATCH


def _check_origin(req: Request, caller: Caller) -> None:
    origin, settings = req.environ.get("HTTP_ORIGIN"), caller.arena.settings
    if origin is None:
        return
    # Under DNS rebinding a foreign page's Origin matches its Host, so a bare match proves nothing.
    host_is_trusted = (
        settings.public_url or settings.proxy_hops or _is_ip_or_localhost(caller.base_url)
    )
    if origin.lower() != caller.base_url.lower() or not host_is_trusted:
        message = f"Pages from {quoted(origin)} may not call this endpoint. Send no Origin."
        raise Refusal("foreign_origin", message, 403)


def _is_ip_or_localhost(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or bool(ipaddress.ip_address(host))
    except ValueError:
        return False


def _answer(toolbox: Toolbox, caller: Caller, req: Request, message: Any) -> tuple[Json, int]:
    """Return one message's reply and its HTTP status. A notification's reply is empty."""
    request_id = None
    try:
        if not _is_request(message):
            return {}, 202
        request_id = message["id"]
        version = _protocol_version(req, message)
        method, params = message["method"], message.get("params") or {}
        _validate(method, version, params)
        result = _result(toolbox, caller, method, params)
    except RpcError as error:
        return _failure(request_id, error)
    if version in MODERN_PROTOCOL_VERSIONS:
        result |= {"resultType": "complete", "_meta": {SERVER_INFO_META_KEY: _server_info(toolbox)}}
        result |= _CACHEABLE if method in methods.CACHEABLE_METHODS else {}
    return {"jsonrpc": "2.0", "id": request_id, "result": result}, 200


def _failure(request_id: object, error: RpcError) -> tuple[Json, int]:
    return {"jsonrpc": "2.0", "id": request_id, "error": error.error}, error.status


def _is_request(message: Any) -> bool:
    """Return whether the message needs a reply, as a notification or a client's reply does not."""
    try:
        if isinstance(message, dict) and "id" in message and "method" in message:
            return bool(jsonrpc.JSONRPCRequest.model_validate(message))
        jsonrpc.jsonrpc_message_adapter.validate_python(message)
    except ValidationError:
        raise RpcError(jsonrpc.INVALID_REQUEST, "Send one JSON-RPC 2.0 message.", 400) from None
    return False


def _protocol_version(req: Request, message: Json) -> str:
    stated = req.headers.get(inbound.MCP_PROTOCOL_VERSION_HEADER, _UNSTATED_VERSION)
    meta = (message.get("params") or {}).get("_meta")
    has_envelope = isinstance(meta, dict) and PROTOCOL_VERSION_META_KEY in meta
    if not has_envelope and stated in HANDSHAKE_PROTOCOL_VERSIONS:
        return stated
    names = inbound.MCP_PROTOCOL_VERSION_HEADER, inbound.MCP_METHOD_HEADER, inbound.MCP_NAME_HEADER
    headers = {name: value for name in names if (value := req.headers.get(name)) is not None}
    route = inbound.classify_inbound_request(message, headers=headers)
    if isinstance(route, inbound.InboundLadderRejection):
        status = inbound.ERROR_CODE_HTTP_STATUS[route.code]
        raise RpcError(route.code, route.message, status, route.data)
    return route.protocol_version


def _validate(method: str, version: str, params: Json) -> None:
    modern = version in MODERN_PROTOCOL_VERSIONS
    served = method in ("initialize", "ping", "server/discover", "tools/list", "tools/call")
    if not (served or method in _EMPTY_LISTS) or (method, version) not in methods.CLIENT_REQUESTS:
        message = f"Method not found: {quoted(method)}"
        raise RpcError(jsonrpc.METHOD_NOT_FOUND, message, 404 if modern else 200)
    try:
        methods.validate_client_request(method, version, params)
    except ValidationError as error:
        problem = error.errors()[0]
        message = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        raise RpcError(jsonrpc.INVALID_PARAMS, message, 400 if modern else 200) from None


def _result(toolbox: Toolbox, caller: Caller, method: str, params: Json) -> Json:
    if method == "tools/call":
        return _call_tool(toolbox, caller, params)
    registration = caller.arena.settings.registration
    instructions = with_admission(toolbox.instructions, registration)
    introduction = {"capabilities": _CAPABILITIES, "instructions": instructions}
    match method:
        case "tools/list":
            return {
                "tools": [_describe_tool(tool, registration) for tool in toolbox.tools.values()]
            }
        case "initialize":
            asked = params["protocolVersion"]
            version = asked if asked in HANDSHAKE_PROTOCOL_VERSIONS else LATEST_HANDSHAKE_VERSION
            return introduction | {"protocolVersion": version, "serverInfo": _server_info(toolbox)}
        case "server/discover":
            return introduction | {"supportedVersions": MODERN_PROTOCOL_VERSIONS}
        case "ping":
            return {}
    return {_EMPTY_LISTS[method]: []}


def _server_info(toolbox: Toolbox) -> Json:
    return {"name": toolbox.name, "version": __version__}


def _describe_tool(tool: Tool, registration: str) -> Json:
    text = tool.description
    if "register_agent" in tool.name + text:
        text = with_admission(text, registration)
    hints = {"readOnlyHint": not tool.operation.writes, "destructiveHint": False}
    described = {"name": tool.name, "description": text, "inputSchema": tool.schema}
    return described | {"annotations": hints | {"openWorldHint": False}}


def _call_tool(toolbox: Toolbox, caller: Caller, params: Json) -> Json:
    tool = toolbox.tools.get(params["name"])
    if tool is None:
        message = f"Unknown tool {quoted(params['name'])}. Here are: {', '.join(toolbox.tools)}."
        raise RpcError(jsonrpc.INVALID_PARAMS, message, 200)
    # A copy, since a call's own key must not outlast it in a batch.
    answer = tool.call(copy(caller), params.get("arguments") or {})
    content = [{"type": "text", "text": answer.text}]
    result: Json = {"content": content, "isError": not answer.reply["ok"]}
    if answer.image is None:
        return result | {"structuredContent": answer.reply}
    # Some clients drop an image that comes beside structured content.
    data = base64.b64encode(answer.image).decode()
    content.insert(0, {"type": "image", "data": data, "mimeType": "image/png"})
    return result
