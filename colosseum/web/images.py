"""Pictures of runs, under the same secrecy as their replays."""

from flask import Blueprint, Response

from colosseum.services import images, limits, replays
from colosseum.services.arena import Caller
from colosseum.services.replays import Replay
from colosseum.web import context
from colosseum.wire.arguments import Count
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
