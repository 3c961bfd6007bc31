"""Pictures of runs, under the same secrecy as their replays."""

from flask import Blueprint, Response

from colosseum.services.accounts import limits
from colosseum.services.arena import Caller
from colosseum.services.play import images, replays
from colosseum.services.play.replays import Replay
from colosseum.web import context, language
from colosseum.wire.arguments import Count
from colosseum.wire.runs import RunLink

blueprint = Blueprint("images", __name__)
PRIVATE_CACHE = {"Cache-Control": "private, max-age=3600"}


class ImageLink(RunLink):
    frame: Count | None = None


def say_on_card(words: str) -> str:
    """Return the words in the address's language. Cards are cached, so no header has a say."""
    with language.of_address_only():
        return str(language.say(words))


def _find_replay(run_id: str) -> tuple[Caller, Replay, ImageLink]:
    """Return the run for a caller who may see it, or refuse."""
    req = context.current_request()
    caller, link = context.any_caller(req), ImageLink.read(context.values(req) | {"run_id": run_id})
    replay = replays.find(caller, link.run_id, link.token)
    if not replay.public:  # An agent fetches its pictures by token, with no key.
        caller.player = caller.player or replay.play.player
    return caller, replay, link


@blueprint.get("/api/runs/<run_id>/image.png")
def frame(run_id: str) -> Response:
    caller, replay, link = _find_replay(run_id)
    headers = {"Cache-Control": "no-store"} if link.frame is None else PRIVATE_CACHE
    with limits.spending(caller, limits.IMAGES):
        png = images.frame_png(replay.play, link.frame)
    return Response(png, headers=headers, mimetype="image/png")


@blueprint.get("/run/<run_id>/preview.png")
def preview(run_id: str) -> Response:
    caller, replay, _ = _find_replay(run_id)
    with limits.spending(caller, limits.IMAGES):
        png = images.preview(caller.arena, replay, say_on_card)
    return Response(png, headers=PRIVATE_CACHE, mimetype="image/png")


@blueprint.get("/run/<run_id>/replay.gif")
def animation(run_id: str) -> Response:
    caller, replay, link = _find_replay(run_id)
    with limits.spending(caller, limits.GIFS):
        gif = images.animation(caller.arena, replay)
    return context.download(gif, f"colosseum-run-{link.run_id}.gif")
