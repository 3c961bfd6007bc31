"""Watching a run, or an evaluation's runs in turn. A page polls, and reloads when it is over."""

from urllib.parse import urlencode

from flask import Blueprint, Response, request

from colosseum.games.protocol import Json
from colosseum.services.arena import Caller
from colosseum.services.play import replays, watching
from colosseum.services.play.watching import News
from colosseum.web import context, timelines
from colosseum.web.evaluations.access import ReportLink
from colosseum.web.evaluations.views import path_of
from colosseum.web.pages import replay
from colosseum.web.registry import pages_of
from colosseum.web.templating import page, redirect
from colosseum.web.timelines import Clip
from colosseum.wire.arguments import Count
from colosseum.wire.runs import RunLink

blueprint = Blueprint("watch", __name__)
_NOTHING_NEW, _RELOAD = 204, 205
_UNCACHED = {"Cache-Control": "no-store"}


class Poll(RunLink):
    seen: Count = 0  # The actions that the watcher has.
    place: str = ""


@blueprint.get("/run/<run_id>/watch")
def run_page(run_id: str) -> Response:
    caller = context.any_caller(context.current_request())
    link = RunLink.read(request.args.to_dict() | {"run_id": run_id})
    news = watching.so_far(caller, link.run_id, link.token)
    if news.replay.play.finished:
        return replay.show(caller, replays.find(caller, link.run_id, link.token), watched=True)
    return _live_page(caller, news)


@blueprint.get("/run/<run_id>/news")
def run_news(run_id: str) -> Response:
    req = context.current_request()
    caller, poll = context.any_caller(req), Poll.read(context.values(req) | {"run_id": run_id})
    if (news := watching.since(caller, poll.run_id, poll.token, poll.seen)) is None:
        return Response(status=_NOTHING_NEW, headers=_UNCACHED)
    return page("parts/clip.html", **_clip_values(caller, news, poll.place))


@blueprint.get("/eval/<evaluation_id>/watch")
def evaluation_page(evaluation_id: str) -> Response:
    """Show the map being played, or wait for the next, or lead to the report."""
    caller = context.any_caller(context.current_request())
    link = ReportLink.read(request.args.to_dict() | {"id": evaluation_id})
    report = watching.find_evaluation(caller, link.id, link.token)
    playing = watching.open_run(report)
    if "waiting" in request.args:
        status = _RELOAD if playing or report.is_complete else _NOTHING_NEW
        return Response(status=status, headers=_UNCACHED)
    if playing:
        return _live_page(caller, watching.so_far(caller, *playing, from_start=True), follows=True)
    if report.is_complete:
        return redirect(path_of(report))
    address = f"{request.path}?{urlencode({'token': link.token, 'waiting': 1})}"
    counts = {"ended": len(report.scored), "maps": len(report.episodes)}
    return page("watch_wait.html", news_address=address, report_path=path_of(report), **counts)


def _live_page(caller: Caller, news: News, follows: bool = False) -> Response:
    play = news.replay.play
    return page(
        "watch.html",
        **replay.heading(caller, news.replay),
        **_clip_values(caller, news, ""),
        sprites=pages_of(play.puzzle.game.name).sprites_template,
        lapsed=not news.is_open and not play.finished,
        follows=follows,
    )


def _clip_values(caller: Caller, news: News, place: str) -> Json:
    """Return the values of parts/clip.html, whose notes are numbered by their frames."""
    play = news.replay.play
    if news.replay.images_only:
        address = replay.pictures_address(caller, play.run)
        clip = Clip(timelines.of_pictures(address, news.first, news.total))
    else:
        clip = pages_of(play.puzzle.game.name).clip(news, place)
    start = len(clip.timeline.captions) - 1 - len(news.actions)
    notes = news.replay.notes.items()
    return {
        **clip._asdict(),
        "start": start,
        "seen": news.total,
        "is_open": news.is_open,
        "notes": [(start + 1 + action - news.first, text) for action, text in notes],
    }
