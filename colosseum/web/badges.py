"""README badges, as SVG and as JSON for shields.io."""

import unicodedata
import zlib
from functools import lru_cache
from html import escape
from typing import Annotated, Literal

from flask import Blueprint, Request, Response
from pydantic import Field

from colosseum.errors import Refusal
from colosseum.games.registry import DEFAULT_MODE
from colosseum.games.spec import EVALUATION
from colosseum.services.community import badges
from colosseum.services.community.badges import Badge
from colosseum.web import context
from colosseum.wire.arguments import BoardName, Lower, Period, SuiteChoice

blueprint = Blueprint("badges", __name__)
_COLOURS = {"first": "#8a6100", "top": "#1f7a3d", "ranked": "#1c63b7", "none": "#6b6b6b"}
_PADDING = 6


class BadgeArguments(SuiteChoice):
    mode: BoardName = DEFAULT_MODE.name
    period: Period = "month"
    style: Annotated[Literal["flat", "flat-square"], Lower] = Field(default="flat")


def _requested_badge(req: Request, name: str) -> tuple[Badge, str]:
    """Return the badge and its style. A mistake is spelled out on it, as proxies hide errors."""
    try:
        wanted = BadgeArguments.read(context.values(req))
        if wanted.mode == EVALUATION:
            return badges.of_suite(context.arena(), name, wanted.game, wanted.suite), wanted.style
    except Refusal as refusal:
        return Badge("colosseum", refusal.code.replace("_", " "), "none"), "flat"
    return badges.badge(context.arena(), name, wanted.mode, wanted.period), wanted.style


@blueprint.get("/api/agent/<name>/badge.svg")
def svg(name: str) -> Response:
    req = context.current_request()
    image = _draw(*_requested_badge(req, name))
    etag = f'"{zlib.crc32(image):08x}"'
    # Without these, GitHub's image proxy keeps a badge for days.
    headers = {"Cache-Control": "no-cache, max-age=0", "ETag": etag}
    if etag in req.environ.get("HTTP_IF_NONE_MATCH", ""):
        return Response(status=304, headers=headers)
    return Response(image, headers=headers, content_type="image/svg+xml; charset=utf-8")


@blueprint.get("/api/agent/<name>/badge.json")
def shields(name: str) -> Response:
    badge, style = _requested_badge(context.current_request(), name)
    # No `ok` here: shields.io refuses an endpoint that has fields it does not know.
    fields = {"label": badge.label, "message": badge.message, "color": _COLOURS[badge.tone][1:]}
    return context.json_response({"schemaVersion": 1, **fields, "style": style})


@lru_cache(maxsize=2048)
def _draw(badge: Badge, style: str) -> bytes:
    left, right = (_width(text) + 2 * _PADDING for text in (badge.label, badge.message))
    radius, title = 3 if style == "flat" else 0, escape(f"{badge.label}: {badge.message}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img"'
        f' aria-label="{title}"><title>{title}</title>'
        f'<clipPath id="c"><rect width="{left + right}" height="20" rx="{radius}"/></clipPath>'
        f'<g clip-path="url(#c)"><rect width="{left}" height="20" fill="#3b342c"/>'
        f'<rect x="{left}" width="{right}" height="20" fill="{_COLOURS[badge.tone]}"/></g>'
        '<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">'
        f"{_text(badge.label, 0)}{_text(badge.message, left)}</g></svg>"
    ).encode()


def _text(text: str, left: int) -> str:
    # textLength makes the text fit its box whatever font the viewer has.
    fit = f'textLength="{_width(text)}" lengthAdjust="spacingAndGlyphs"'
    return f'<text x="{left + _PADDING}" y="14" {fit}>{escape(text)}</text>'


def _width(text: str) -> int:
    return round(sum(map(_character_width, text)))


def _character_width(character: str) -> float:
    """Return about how wide the character is in Verdana at 11 px."""
    if unicodedata.category(character) == "Mn":
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW":
        return 11
    if character in " .·:/-fijlrtI":
        return 4
    return 8 if character.isupper() or character in "#×" else 6.8
