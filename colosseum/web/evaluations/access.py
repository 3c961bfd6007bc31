"""Which reports a visitor may open.

A replay's address never holds its report's token, so that one replay can be shared alone. The way
back from a replay is a cookie, which a browser gets by opening the unlisted report.
"""

import hmac
from urllib.parse import parse_qsl, urlsplit

from flask import Response, request

from colosseum.errors import Refusal, quoted
from colosseum.phrases import phrase
from colosseum.services.evaluations import results
from colosseum.services.evaluations.results import Results
from colosseum.web import context, cookies
from colosseum.wire.arguments import Arguments, RunId, Short

_COOKIE_SECONDS = 86400


class ReportLink(Arguments):
    id: RunId
    token: Short | None = None


def open_requested(evaluation_id: str) -> Results:
    """Return the evaluation's results if it is published or its token was sent, or refuse."""
    link = ReportLink.read(request.args.to_dict() | {"id": evaluation_id})
    return results.open_report(context.arena(), link.id, link.token)


def open_named(text: str) -> Results:
    """Return the results that an id or a report's link opens, or refuse."""
    try:
        address = urlsplit(text.strip())
        number = address.path.rstrip("/").rpartition("/eval/")[2]
        link = ReportLink.read(dict(parse_qsl(address.query)) | {"id": number})
    except (ValueError, Refusal):
        message = phrase("%(text)s is neither a report's link nor its number.", text=quoted(text))
        raise Refusal("invalid_eval", message) from None
    report = results.open_report(context.arena(), link.id, link.token)
    # Every arena has an evaluation 1. A token proves which is meant, under any name of the host.
    our_hosts = "", request.host, urlsplit(context.person_caller().base_url).netloc
    if address.netloc not in our_hosts and not _is_token(report, link.token):
        message = phrase(
            "That link is to another arena. Export it there,"
            " and add it here with `colosseum evals import`."
        )
        raise Refusal("invalid_eval", message)
    return report


def remember(response: Response, *reports: Results) -> Response:
    """Let this browser find its way back from the replays of these reports."""
    for report in (each for each in reports if not each.evaluation.published):
        response.set_cookie(
            _cookie_name(report),
            results.token(report.arena, report.evaluation),
            _COOKIE_SECONDS,
            path="/run",
            httponly=True,
            secure=cookies.is_secure(context.person_caller()),
            samesite="Lax",
        )
    return response


def may_return_to(report: Results) -> bool:
    """Say whether a replay may show this visitor the link to its report."""
    remembered = request.cookies.get(_cookie_name(report))
    return report.evaluation.published or _is_token(report, remembered)


def _cookie_name(report: Results) -> str:
    return f"report-{report.evaluation.id}"


def _is_token(report: Results, offered: str | None) -> bool:
    token = results.token(report.arena, report.evaluation)
    return hmac.compare_digest((offered or "").encode(), token.encode())
