"""`colosseum eval`."""

import json
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click
from click.core import ParameterSource

from colosseum.cli import evaluations
from colosseum.cli.common import json_option, opened, say, tracked
from colosseum.errors import Refusal

if TYPE_CHECKING:
    from colosseum.evals.plan import Plan
    from colosseum.evals.players import Player
    from colosseum.services.arena import Arena
    from colosseum.store.evaluations import Evaluation

BELOW_THRESHOLD, PROVIDER_ERRORS, INTERRUPTED = 1, 3, 130


def _choice(*options: str) -> click.Choice[str]:
    return click.Choice(options, case_sensitive=False)


def _tiers(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    spans = [
        re.fullmatch(r"([1-6])(?:[-–]([1-6]))?", part) for part in re.split(r"[,\s]+", text.strip())
    ]
    tiers = {n for span in spans if span for n in range(int(span[1]), int(span[2] or span[1]) + 1)}
    if not (tiers and all(spans)):
        raise click.BadParameter("give tiers from 1 to 6, such as 1,3 or 2-4")
    return tuple(sorted(tiers))


def _address(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    if not url:
        return None
    if (
        not re.fullmatch(r"https?://[\w.:\[\]-]+(/[^\s?#]*)?", url.strip())
        or not urlsplit(url).hostname
    ):
        advice = "It is stored, so a key goes in OPENAI_API_KEY and not here"
        raise click.BadParameter(f"give an address such as http://localhost:11434/v1. {advice}")
    return url.strip().rstrip("/").removesuffix("/chat/completions")


def _json_object(_: click.Context, __: click.Parameter, text: str | None) -> Any:
    try:
        if text is None or isinstance(parsed := json.loads(text), dict):
            return text and parsed
    except ValueError:
        pass
    raise click.BadParameter("""give a JSON object, such as '{"reasoning_effort": "low"}'""")


@click.command("eval")
@click.option("--model", help="The model's name at the endpoint.")
@click.option("--base-url", envvar="OPENAI_BASE_URL", callback=_address, help="Default: OpenAI's.")
@click.option("--bot", help="A baseline, such as optimal, greedy or random.")
@click.option("--game", help="Default: that of the daily puzzle.")
@click.option("--suite", help="quick (the default), standard, or an imported pack.")
@click.option("--tiers", callback=_tiers, help="Such as 1,3 or 2-4.")
@click.option("--seed", help="Up to 40 characters. Gives a suite that nobody has trained on.")
@click.option("--protocol", type=_choice("tools", "text"), help="Default: tools.")
@click.option("--view", type=_choice("text", "image"), help="Default: text.")
@click.option("--temperature", type=click.FloatRange(0, 2))
@click.option("--max-tokens", type=click.IntRange(1), help="For each reply.")
@click.option("--extra-body", callback=_json_object, help="JSON to add to every request.")
@click.option("--input-price", type=click.FloatRange(0), help="For a million tokens.")
@click.option("--output-price", type=click.FloatRange(0), help="For a million tokens.")
@click.option("--concurrency", type=click.IntRange(1, 256), default=4, show_default=True)
@click.option("--retries", type=click.IntRange(0, 20), default=4, show_default=True)
@click.option("--timeout", type=click.FloatRange(0.1), default=600, help="Seconds for a reply.")
@click.option("--resume", metavar="ID", help="Play what an evaluation has left.")
@click.option("--fail-under", type=float, metavar="N", help="Exit with 1 if the score is lower.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="The report's file.")
@json_option
def evaluate(
    concurrency: int,
    retries: int,
    timeout: float,
    resume: str | None,
    fail_under: float | None,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Evaluate a model or a baseline bot on a suite, with a 95% interval."""
    from colosseum.evals import players, results, runner, suites

    given = {name: value for name, value in options.items() if value is not None}
    plan = None if resume else _new_plan(given)
    with opened(create=not resume) as arena:
        evaluation = None
        if plan is None:
            evaluation, plan = _resumed(arena, resume or "", given)
        tasks = (
            [] if evaluation else suites.tasks(arena, plan.spec, plan.suite, plan.seed, plan.tiers)
        )
        player = (
            players.bot_player(plan) if plan.bot else players.model_player(plan, retries, timeout)
        )
        evaluation = evaluation or runner.create(arena, plan, tasks)
        _play(arena, evaluation, player, 1 if plan.bot else concurrency, is_new=not resume)
        summary = evaluations.present(results.of(arena, evaluation), html, as_json)
    if summary["errors"]:
        sys.exit(PROVIDER_ERRORS)
    if fail_under is not None and not summary["score"] >= fail_under:
        say(f"The score is under {fail_under:g}.", err=True)
        sys.exit(BELOW_THRESHOLD)


def _new_plan(given: dict[str, Any]) -> "Plan":
    from colosseum.evals.plan import Plan
    from colosseum.games.registry import GAMES
    from colosseum.services.play.packs import pack_name
    from colosseum.text import one_line

    if bool(given.get("model")) == bool(given.get("bot")):
        raise click.UsageError("Give one of --model, --bot and --resume.")
    tidy = {
        "model": one_line,
        "seed": one_line,
        "suite": pack_name,
        "bot": pack_name,
        "game": pack_name,
    }
    given = {name: tidy.get(name, lambda same: same)(value) for name, value in given.items()}
    if given.get("bot"):
        games = [name for name, spec in GAMES.items() if given["bot"] in spec.exam.bots]
        given = ({"game": games[0]} if games else {}) | given | {"base_url": None}
    plan = Plan(**given)
    if len(plan.seed) > 40:
        raise click.UsageError("--seed takes up to 40 characters.")
    if plan.game not in GAMES:
        raise click.UsageError(f"--game is one of {', '.join(GAMES)}.")
    if plan.view not in plan.spec.exam.views:
        games = [spec.title for spec in GAMES.values() if plan.view in spec.exam.views]
        raise click.UsageError(f"--view {plan.view} is for {' and '.join(games)}.")
    return plan


def _resumed(arena: "Arena", name: str, given: dict[str, Any]) -> tuple["Evaluation", "Plan"]:
    """It keeps its settings, or its maps would not be alike. Only the address may change."""
    from colosseum.evals import prompts, results

    found = results.find(arena, name)
    address = given.pop("base_url", None)
    if changed := [key for key, value in given.items() if getattr(found.plan, key) != value]:
        raise click.UsageError(f"--{changed[0].replace('_', '-')} cannot change on --resume.")
    if found.evaluation.prompt_version != prompts.VERSION and found.plan.model:
        raise click.ClickException("The prompts have changed since it began. Start a new one.")
    typed = (
        click.get_current_context().get_parameter_source("base_url") == ParameterSource.COMMANDLINE
    )
    return found.evaluation, found.plan.model_copy(update={"base_url": address} if typed else {})


def _play(
    arena: "Arena", evaluation: "Evaluation", player: "Player", concurrency: int, is_new: bool
) -> None:
    from colosseum.evals import runner

    left = len(runner.pending(arena, evaluation))
    go_on = f"Finished maps are kept. Go on with: colosseum eval --resume {evaluation.id}"
    say(f"Evaluation {evaluation.id}: {evaluation.name}, {left} to play", err=True)
    try:
        for _ in tracked(runner.play(arena, evaluation, player, concurrency), left, "Playing"):
            pass
    except KeyboardInterrupt:
        say(f"Stopped. {go_on}", err=True)
        os._exit(INTERRUPTED)  # A normal exit would wait for every reply that is under way.
    except Refusal:
        if not (is_new and runner.discard_if_empty(arena, evaluation)):
            say(go_on, err=True)
        raise
