"""The artillery benchmark: its rules and results, and the form for sending one in."""

from typing import Annotated

from flask import Blueprint, Response
from pydantic import Field, StringConstraints

from colosseum.errors import Refusal
from colosseum.games.artillery import benchmark
from colosseum.games.artillery.physics import BASE
from colosseum.services.artillery import submissions
from colosseum.web import context, scenes
from colosseum.web.templating import page
from colosseum.wire.arguments import Arguments, Label
from colosseum.wire.artillery import operations, replies

blueprint = Blueprint("benchmark", __name__)


class ResultForm(Arguments):
    model: Label = Field(min_length=1, description="Give the model's name.")
    version: Label = Field(min_length=1, description="Give its version or date.")
    links: Annotated[str, StringConstraints(max_length=20_000)] = Field(
        description="Paste ten replay links."
    )


@blueprint.get("/arena")
def overview() -> Response:
    caller, sample = context.person(), benchmark.baselines()["bracketing"][4]
    return page(
        "artillery/overview.html",
        rules=replies.RULES,
        baselines=operations.baselines(caller),
        maps=benchmark.MAPS,
        results=submissions.results(caller.arena),
        replay_path=replies.replay_path,
        field=sample.field,
        arcs=scenes.arcs(sample.field, BASE, sample.shots),
    )


@blueprint.get("/contact")
def contact() -> Response:
    return page("artillery/contact.html", form={})


@blueprint.post("/contact")
def send_result() -> Response:
    given = context.values(context.current())
    try:
        form = ResultForm.read(given)
        total = submissions.send_result(context.person(), form.model, form.version, form.links)
    except Refusal as refusal:
        if refusal.status >= 429:
            raise
        return page("artillery/contact.html", 400, form=given, problem=refusal.message)
    return page("artillery/contact.html", form=given, total=total)
