"""A stored run's replay."""

from flask import Blueprint, Response, request

from colosseum.services.arena import Caller
from colosseum.services.evaluations import lookup
from colosseum.services.play import replays
from colosseum.services.play.replays import Replay
from colosseum.services.runs import plays
from colosseum.web import context
from colosseum.web.evaluations import access
from colosseum.web.evaluations.views import PlayedIn
from colosseum.web.language import plural
from colosseum.web.registry import pages_of
from colosseum.web.templating import page
from colosseum.web.timelines import Timeline
from colosseum.web.views import PlayerView, RunView
from colosseum.wire import links
from colosseum.wire.runs import RunLink

blueprint = Blueprint("replay", __name__)


@blueprint.get("/run/<run_id>")
def replay_page(run_id: str) -> Response:
    caller = context.any_caller(context.current_request())
    link = RunLink.read(request.args.to_dict() | {"run_id": run_id})
    replay = replays.find(caller, link.run_id, link.token)
    play, pages = replay.play, pages_of(replay.play.puzzle.game.name)
    by_cookie = caller.kind == "human" and caller.player == play.player
    played_in = _played_in(caller, replay)
    timeline = _pictures(caller, replay) if replay.images_only else pages.timeline(replay)
    return page(
        pages.replay_template,
        run=RunView.of(play.run),
        owner=PlayerView.of(play.player),
        played_in=played_in,
        token="" if replay.public or by_cookie else f"?token={plays.token(caller.arena, play.run)}",
        sealed=not replay.spoilers_allowed,
        images_only=replay.images_only,
        timeline=timeline.stopped_by(played_in.stopped if played_in else None, play),
        **pages.replay_values(caller, replay),
    )


def _played_in(caller: Caller, replay: Replay) -> PlayedIn | None:
    """Return the run's place in its evaluation, if it has one."""
    if (found := lookup.of_run(caller.arena, replay.play.run)) is None:
        return None
    report, episode = found
    return PlayedIn.of(report, episode, replay.play.run, with_links=access.may_return_to(report))


def _pictures(caller: Caller, replay: Replay) -> Timeline:
    """Return a timeline of PNG frames, which gives away neither the map's text nor the moves."""
    run = replay.play.run
    first_frame = links.image_url(caller, run, 0).removeprefix(caller.base_url)
    captions = [plural(count, "move") for count in range(len(run.action_list) + 1)]
    return Timeline(captions, [], first_frame, "parts/pictures.html")
