"""Pictures of runs, under the same secrecy as their replays."""

from flask import Blueprint, Response, request

from colosseum.services import images, limits, replays
from colosseum.services.arena import Caller
from colosseum.services.replays import Replay
from colosseum.web import context
from colosseum.wire.arguments import Count
from colosseum.wire.artillery.operations import MapArguments
from colosseum.wire.runs import RunLink

blueprint = Blueprint("images", __name__)
_PRIVATE = {"Cache-Control": "private, max-age=3600"}


class ImageLink(RunLink):
    frame: Count | None = None


def _open(run_id: str, limit: limits.Limit) -> tuple[Caller, Replay, ImageLink]:
    req = context.current()
    caller, link = context.anyone(req), ImageLink.read(context.values(req) | {"run_id": run_id})
    replay = replays.open_run(caller, link.run_id, link.token)
    caller.spend(limit)
    return caller, replay, link


@blueprint.get("/api/runs/<run_id>/image.png")
def frame(run_id: str) -> Response:
    _, replay, link = _open(run_id, limits.IMAGES)
    headers = {"Cache-Control": "no-store"} if link.frame is None else _PRIVATE
    return Response(
        images.frame_png(replay.play, link.frame), headers=headers, mimetype="image/png"
    )


@blueprint.get("/run/<run_id>/preview.png")
def preview(run_id: str) -> Response:
    _, replay, _ = _open(run_id, limits.IMAGES)
    return Response(images.preview(replay), headers=_PRIVATE, mimetype="image/png")


@blueprint.get("/run/<run_id>/replay.gif")
def animation(run_id: str) -> Response:
    caller, replay, link = _open(run_id, limits.GIFS)
    gif = images.animation(caller.arena, replay)
    return context.download(gif, f"colosseum-run-{link.run_id}.gif")


@blueprint.get("/arena/replay.png")
def benchmark_preview() -> Response:
    attempt = MapArguments.read(request.args).attempt()
    context.person().spend(limits.IMAGES)
    return Response(images.benchmark_preview(attempt), headers=_PRIVATE, mimetype="image/png")


@blueprint.get("/arena/replay.gif")
def benchmark_animation() -> Response:
    caller, attempt = context.person(), MapArguments.read(request.args).attempt()
    caller.spend(limits.GIFS)
    return context.download(images.benchmark_animation(caller.arena, attempt), "artillery.gif")
