"""Pictures of runs, under the same secrecy as their replays."""

from flask import Blueprint, Response, request

from colosseum.services.accounts import limits
from colosseum.services.arena import Caller
from colosseum.services.play import images, replays
from colosseum.services.play.replays import Replay
from colosseum.web import context
from colosseum.wire.arguments import Count
from colosseum.wire.artillery.operations import MapArguments
from colosseum.wire.runs import RunLink

blueprint = Blueprint("images", __name__)
_PRIVATE = {"Cache-Control": "private, max-age=3600"}


class ImageLink(RunLink):
    frame: Count | None = None


def _open(run_id: str) -> tuple[Caller, Replay, ImageLink]:
    req = context.current()
    caller, link = context.anyone(req), ImageLink.read(context.values(req) | {"run_id": run_id})
    replay = replays.find(caller, link.run_id, link.token)
    if not replay.public:  # An agent fetches its pictures by token, with no key.
        caller.player = caller.player or replay.play.player
    return caller, replay, link


@blueprint.get("/api/runs/<run_id>/image.png")
def frame(run_id: str) -> Response:
    caller, replay, link = _open(run_id)
    headers = {"Cache-Control": "no-store"} if link.frame is None else _PRIVATE
    with limits.spending(caller, limits.IMAGES):
        png = images.frame_png(replay.play, link.frame)
    return Response(png, headers=headers, mimetype="image/png")


@blueprint.get("/run/<run_id>/preview.png")
def preview(run_id: str) -> Response:
    caller, replay, _ = _open(run_id)
    with limits.spending(caller, limits.IMAGES):
        return Response(images.preview(replay), headers=_PRIVATE, mimetype="image/png")


@blueprint.get("/run/<run_id>/replay.gif")
def animation(run_id: str) -> Response:
    caller, replay, link = _open(run_id)
    with limits.spending(caller, limits.GIFS):
        gif = images.animation(caller.arena, replay)
    return context.download(gif, f"colosseum-run-{link.run_id}.gif")


@blueprint.get("/arena/replay.png")
def benchmark_preview() -> Response:
    attempt = MapArguments.read(request.args).attempt()
    with limits.spending(context.person(), limits.IMAGES):
        return Response(images.benchmark_preview(attempt), headers=_PRIVATE, mimetype="image/png")


@blueprint.get("/arena/replay.gif")
def benchmark_animation() -> Response:
    caller, attempt = context.person(), MapArguments.read(request.args).attempt()
    with limits.spending(caller, limits.GIFS):
        gif = images.benchmark_animation(caller.arena, attempt)
    return context.download(gif, "artillery.gif")
