"""A stored run's replay."""

from flask import Blueprint, Response, request

from colosseum.games.protocol import Json
from colosseum.services.accounts import limits
from colosseum.services.arena import Caller
from colosseum.services.evaluations import lookup
from colosseum.services.play import images, replays
from colosseum.services.play.replays import Replay
from colosseum.services.runs import plays
from colosseum.store.runs import Run
from colosseum.web import context, timelines
from colosseum.web.evaluations import access
from colosseum.web.evaluations.views import PlayedIn
from colosseum.web.images import PRIVATE_CACHE, ImageLink
from colosseum.web.registry import pages_of
from colosseum.web.templating import page
from colosseum.web.views import PlayerView, RunView
from colosseum.wire.runs import RunLink

blueprint = Blueprint("replay", __name__)


@blueprint.get("/run/<run_id>")
def replay_page(run_id: str) -> Response:
    caller = context.any_caller(context.current_request())
    link = RunLink.read(request.args.to_dict() | {"run_id": run_id})
    return show(caller, replays.find(caller, link.run_id, link.token))


def show(caller: Caller, replay: Replay, watched: bool = False) -> Response:
    """Return the replay's page. If it is `watched`, it was opened by the run's `watch_url`."""
    play, pages = replay.play, pages_of(replay.play.puzzle.game.name)
    about = heading(caller, replay)
    if replay.images_only:
        address = pictures_address(caller, play.run)
        timeline = timelines.of_pictures(address, 0, len(play.run.action_list))
    else:
        timeline = pages.timeline(replay)
    stopped = about["played_in"] and about["played_in"].stopped
    return page(
        pages.replay_template,
        **about,
        watched=watched,
        timeline=timeline.stopped_by(stopped, play),
        **pages.replay_values(caller, replay),
    )


def heading(caller: Caller, replay: Replay) -> Json:
    """Return what run.html says of any run: whose it is, and who may see it."""
    play = replay.play
    needs_no_token = replay.public or (caller.kind == "human" and caller.player == play.player)
    return {
        "run": RunView.of(play.run),
        "owner": PlayerView.of(play.player),
        "played_in": _played_in(caller, replay),
        "token": "" if needs_no_token else f"?token={plays.token(caller.arena, play.run)}",
        "sealed": not replay.spoilers_allowed,
        "images_only": replay.images_only,
    }


def pictures_address(caller: Caller, run: Run) -> str:
    return f"/run/{run.id}/frame.png?token={plays.token(caller.arena, run)}&frame="


@blueprint.get("/run/<run_id>/frame.png")
def picture(run_id: str) -> Response:
    """Return a frame at the viewer's own expense. Through `image_url` it would be the player's."""
    caller = context.any_caller(context.current_request())
    link = ImageLink.read(request.args.to_dict() | {"run_id": run_id})
    replay = replays.find(caller, link.run_id, link.token)
    with limits.spending(caller, limits.IMAGES):
        png = images.frame_png(replay.play, link.frame or 0)
    return Response(png, headers=PRIVATE_CACHE, mimetype="image/png")


def _played_in(caller: Caller, replay: Replay) -> PlayedIn | None:
    """Return the run's place in its evaluation, if it has one."""
    if (found := lookup.of_run(caller.arena, replay.play.run)) is None:
        return None
    report, episode = found
    return PlayedIn.of(report, episode, replay.play.run, with_links=access.may_return_to(report))
