"""Replays of stored runs and of benchmark links."""

from flask import Blueprint, Response, request

from colosseum.games.artillery.physics import BASE
from colosseum.games.artillery.rules import shots_param
from colosseum.services.play import analyses, replays
from colosseum.web import context, timelines
from colosseum.web.templating import page
from colosseum.wire import links
from colosseum.wire.artillery.operations import MapArguments
from colosseum.wire.artillery.replies import replay_path
from colosseum.wire.runs import RunLink

blueprint = Blueprint("replay", __name__)


@blueprint.get("/run/<run_id>")
def run(run_id: str) -> Response:
    caller = context.anyone(context.current())
    link = RunLink.read(request.args.to_dict() | {"run_id": run_id})
    replay = replays.find(caller, link.run_id, link.token)
    play, game = replay.play, replay.play.puzzle.game.name
    by_cookie = caller.kind == "human" and caller.player == play.player
    token = "" if replay.public or by_cookie else f"?token={replays.token(caller.arena, play.run)}"
    shown = {"replay": replay, "play": play, "token": token}
    if replay.images_only:
        first = links.image_url(caller, play.run, 0).removeprefix(caller.base_url)
        return page("sokoban/sealed_replay.html", first_frame=first, **shown)
    analysis = analyses.analysis_of(caller, replay)
    return page(f"{game}/replay.html", timeline=timelines.of(replay), analysis=analysis, **shown)


@blueprint.get("/arena/replay")
def benchmark_replay() -> Response:
    attempt = MapArguments.read(request.args).attempt()
    query = replay_path(attempt.map, shots_param(attempt.shots)).partition("?")[2]
    timeline = timelines.of_maps([(attempt.field, attempt.shots)], BASE, {})
    return page("artillery/link_replay.html", attempt=attempt, timeline=timeline, query=query)
