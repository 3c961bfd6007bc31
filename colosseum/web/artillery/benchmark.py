"""The artillery benchmark: its rules, results and replays, and the form for sending a result."""

from typing import Annotated

from flask import Blueprint, Response, request
from pydantic import Field, StringConstraints

from colosseum.errors import Refusal
from colosseum.games.artillery import benchmark
from colosseum.games.artillery.physics import BASE
from colosseum.games.artillery.rules import MAPS, SHELLS, shots_param
from colosseum.games.artillery.scorecard import Scorecard
from colosseum.phrases import phrase
from colosseum.services.accounts import limits
from colosseum.services.artillery import images, submissions
from colosseum.web import context, errors
from colosseum.web.artillery import views
from colosseum.web.images import PRIVATE_CACHE, say_on_card
from colosseum.web.templating import page, redirect
from colosseum.wire.arguments import Arguments, Label
from colosseum.wire.artillery import operations, replies

blueprint = Blueprint("benchmark", __name__)


class ResultForm(Arguments):
    model: Label = Field(min_length=1, description=phrase("Give the model's name."))
    version: Label = Field(min_length=1, description=phrase("Give its version or date."))
    links: Annotated[str, StringConstraints(max_length=40_000)] = Field(
        description=phrase("Paste the part of the answer that has the ten replay links.")
    )


class Receipt(Arguments):
    received: int | None = Field(default=None, ge=0, le=MAPS * SHELLS)


@blueprint.get("/arena")
def overview() -> Response:
    caller, sample = context.person_caller(), benchmark.baselines()["bracketing"][4]
    return page(
        "artillery/overview.html",
        rules=replies.RULES,
        baselines=operations.baselines(caller),
        maps=benchmark.MAPS,
        results=submissions.results(caller.arena),
        replay_path=replies.replay_path,
        field=sample.field,
        arcs=views.arcs(sample.field, BASE, sample.shots),
    )


@blueprint.get("/arena/replay")
def replay() -> Response:
    """Show the shots that the address holds, flown again: one map's, or a scorecard's."""
    if "map" not in request.args and (card := Scorecard.read(request.args)).attempts:
        return _replay_of_card(card)
    attempt = operations.MapArguments.read(request.args).attempt()
    return page(
        "artillery/link_replay.html",
        attempt=attempt,
        timeline=views.timeline_of_maps({attempt.map: (attempt.field, attempt.shots)}, BASE, {}),
        query=replies.replay_path(attempt.map, shots_param(attempt.shots)).partition("?")[2],
    )


def _replay_of_card(card: Scorecard) -> Response:
    maps = {name: (each.field, each.shots) for name, each in card.attempts.items()}
    return page(
        "artillery/link_replay.html",
        card=card,
        timeline=views.timeline_of_maps(maps, BASE, {}),
        query=views.address("", card.arguments).removeprefix("?"),
    )


@blueprint.get("/arena/replay.png")
def preview() -> Response:
    attempt = operations.MapArguments.read(request.args).attempt()
    with limits.spending(context.person_caller(), limits.IMAGES):
        png = images.preview(attempt, say_on_card)
    return Response(png, headers=PRIVATE_CACHE, mimetype="image/png")


@blueprint.get("/arena/replay.gif")
def animation() -> Response:
    caller, attempt = context.person_caller(), operations.MapArguments.read(request.args).attempt()
    with limits.spending(caller, limits.GIFS):
        gif = images.animation(caller.arena, attempt)
    return context.download(gif, "artillery.gif")


@blueprint.get("/contact")
def contact() -> Response:
    return page("artillery/contact.html", form={}, total=Receipt.read(request.args).received)


@blueprint.post("/contact")
def send_result() -> Response:
    sent = context.values(context.current_request())
    given = {name: sent[name] for name in ResultForm.model_fields if name in sent}
    try:
        form = ResultForm.read(sent)
        total = submissions.send_result(
            context.person_caller(), form.model, form.version, form.links
        )
    except Refusal as refusal:
        if refusal.status >= 429:
            raise
        return page(
            "artillery/contact.html",
            400,
            form=given,
            total=None,
            problem=errors.for_people(refusal),
        )
    return redirect(f"/contact?received={total}")
