"""`colosseum eval`."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from colosseum.cli.common import json_option, opened, say, tracked
from colosseum.cli.evaluations import html_option, price_options
from colosseum.cli.provider_options import checked_address, provider_options, refuse_stored_keys
from colosseum.cli.summaries import present
from colosseum.errors import Refusal
from colosseum.evals import providers

if TYPE_CHECKING:
    from colosseum.evals.runner import PlayRun
    from colosseum.services.arena import Arena
    from colosseum.services.evaluations.plan import Plan
    from colosseum.store.evaluations import Evaluation

BELOW_THRESHOLD, PROVIDER_ERRORS, INTERRUPTED = 1, 3, 130
# What --resume may change. Anything else would make its maps unlike each other.
_REVISABLE = {"base_url", "maps", "epochs", "label", "input_price", "cached_price", "output_price"}
_FOR_MODELS = {"provider", "base_url", "protocol", "reasoning_effort", "temperature", "max_tokens"}
_FOR_MODELS |= {"extra_body", "input_price", "cached_price", "output_price"}
_LONGEST_AGENT_PROMPT = 100_000  # Bytes. Linux starts no program with a variable over 128 KB.


def _choice(*options: str) -> click.Choice[str]:
    return click.Choice(options, case_sensitive=False)


def read_tiers(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    spans = [
        re.fullmatch(r"([1-8])(?:[-–]([1-8]))?", part) for part in re.split(r"[,\s]+", text.strip())
    ]
    tiers = {n for span in spans if span for n in range(int(span[1]), int(span[2] or span[1]) + 1)}
    if not (tiers and all(span and span[1] <= (span[2] or span[1]) for span in spans)):
        raise click.BadParameter("give tiers from 1 to 8, such as 1,3 or 2-4")
    return tuple(sorted(tiers))


@click.command("eval")
@provider_options
@click.option("--agent", metavar="COMMAND", help="A program to run once for each map.")
@click.option("--bot", help="A baseline, such as optimal, greedy or random.")
@click.option("--game", help="Default: that of the daily puzzle.")
@click.option("--suite", help="quick (the default), standard, hard, or an imported pack.")
@click.option("--tiers", callback=read_tiers, help="Such as 1,3 or 2-4.")
@click.option("--seed", help="Up to 40 characters. Gives a suite that nobody has trained on.")
@click.option("--maps", type=click.IntRange(1, 5000), help="In each tier.")
@click.option("--epochs", type=click.IntRange(1, 100), help="Plays of each map. Default: 1.")
@click.option("--label", help="Its name in reports, on boards and in `compare`.")
@click.option("--protocol", type=_choice("tools", "text"), help="Default: tools.")
@click.option("--view", type=_choice("text", "image"), help="Default: text.")
@price_options
@click.option("--concurrency", type=click.IntRange(1, 256), default=4, show_default=True)
@click.option("--resume", metavar="ID", help="Play what an evaluation has left.")
@click.option("--fail-under", type=float, metavar="N", help="Exit with 1 if the score is lower.")
@html_option
@json_option
def evaluate(
    concurrency: int,
    retries: int,
    timeout: float,
    api_key_env: str | None,
    resume: str | None,
    fail_under: float | None,
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Evaluate a model, an agent's program or a baseline bot on a suite, with a 95% interval."""
    from colosseum.evals import prompts
    from colosseum.services.evaluations import episodes, results, suites

    given = _tidied(options)
    player_of = partial(_player, retries, timeout, api_key_env, "base_url" in given)
    plan = None if resume else _new_plan(given)
    with opened(create=not resume) as arena:
        if plan:
            tasks, player = suites.tasks(arena, plan), player_of(arena, plan)
            evaluation = episodes.create(arena, plan, tasks, prompt_version=prompts.VERSION)
        else:
            evaluation, plan = _resumed(arena, resume or "", given)
            player = player_of(arena, plan)
            evaluation = episodes.revise(arena, evaluation, plan)
        _play(arena, evaluation, player, 1 if plan.bot else concurrency, is_new=not resume)
        summary = present(results.of(arena, evaluation), html, as_json)
    if summary["errors"]:
        sys.exit(PROVIDER_ERRORS)
    if fail_under is not None and not summary["maps"]:
        raise click.ClickException("--fail-under needs a score, and every level is unproven.")
    if fail_under is not None and not summary["score"] >= fail_under:
        say(f"The score is under {fail_under:g}.", err=True)
        sys.exit(BELOW_THRESHOLD)


def _tidied(options: dict[str, Any]) -> dict[str, Any]:
    """Return the options that were given, as they are stored."""
    from colosseum.text import one_line, slug

    tidy: dict[str, Callable[[str], str]] = dict.fromkeys(("model", "seed", "label"), one_line)
    tidy["agent"] = str.strip
    tidy |= dict.fromkeys(("suite", "bot", "game"), slug)
    given = {k: tidy[k](v) if k in tidy else v for k, v in options.items() if v is not None}
    for name, most in (("seed", 40), ("label", 100)):
        if len(given.get(name, "")) > most:
            raise click.UsageError(f"--{name} takes up to {most} characters.")
    if given.get("label", "").isdecimal():
        raise click.UsageError("--label needs a letter, or it would be read as an id.")
    return given


def _new_plan(given: dict[str, Any]) -> "Plan":
    from colosseum.games.registry import GAMES
    from colosseum.services.evaluations.plan import Plan

    if sum(bool(given.get(name)) for name in ("model", "agent", "bot")) != 1:
        raise click.UsageError("Give one of --model, --agent, --bot and --resume.")
    if given.get("agent"):
        _check_agent_options(given)
    elif given.get("bot"):
        games = [name for name, spec in GAMES.items() if given["bot"] in spec.eval_spec.bots]
        given = ({"game": games[0]} if games else {}) | given | {"base_url": None}
    elif "base_url" not in given:
        provider = providers.PROVIDERS[given.get("provider", providers.DEFAULT)]
        if address := provider.set_address:
            given = given | {"base_url": checked_address(address, provider.address_variable)}
    plan = Plan(**given)
    if plan.game not in GAMES:
        raise click.UsageError(f"--game is one of {', '.join(GAMES)}.")
    if plan.view not in plan.spec.eval_spec.views:
        games = [spec.title for spec in GAMES.values() if plan.view in spec.eval_spec.views]
        raise click.UsageError(f"--view {plan.view} is for {' and '.join(games)}.")
    return plan


def _check_agent_options(given: dict[str, Any]) -> None:
    if unused := sorted(given.keys() & _FOR_MODELS):
        option = f"--{unused[0].replace('_', '-')}"
        raise click.UsageError(f"{option} is for --model. An agent's settings go in its command.")
    prompt = given.get("system_prompt", "").encode()
    if len(prompt) > _LONGEST_AGENT_PROMPT or b"\0" in prompt:
        raise click.UsageError("With --agent, --system-prompt takes up to 100 KB of plain text.")


def _resumed(arena: "Arena", name: str, given: dict[str, Any]) -> tuple["Evaluation", "Plan"]:
    """Return the evaluation to go on with, and its plan with the changes that are allowed."""
    from colosseum.evals import prompts
    from colosseum.services.evaluations import results

    found = results.find(arena, name)
    changed = {key: value for key, value in given.items() if getattr(found.plan, key) != value}
    # Without a cap, no reply that was played had been cut off.
    revisable = _REVISABLE if found.plan.max_tokens else _REVISABLE | {"max_tokens"}
    if fixed := sorted(changed.keys() - revisable):
        raise click.UsageError(f"--{fixed[0].replace('_', '-')} cannot change on --resume.")
    if found.evaluation.origin != "local":
        raise click.ClickException("It was not played by this command, so it cannot go on here.")
    if found.evaluation.published and changed.keys() & {"maps", "epochs"}:
        advice = f"First run `colosseum evals unpublish {found.evaluation.id}`."
        raise click.ClickException(f"It is published as the result of its present suite. {advice}")
    if found.evaluation.prompt_version != prompts.VERSION and found.plan.model:
        raise click.ClickException("The prompts have changed since it began. Start a new one.")
    return found.evaluation, found.plan.model_copy(update=changed)


def _player(
    retries: int,
    timeout: float,
    key_variable: str | None,
    address_is_typed: bool,
    arena: "Arena",
    plan: "Plan",
) -> AbstractContextManager["PlayRun"]:
    if plan.agent:
        from colosseum.cli import agents

        return agents.player(arena, plan, timeout)
    if plan.bot:
        from colosseum.evals import bots

        return nullcontext(bots.player(plan))
    from colosseum.evals import models

    key = providers.find_key(plan.provider, plan.base_url, address_is_typed, key_variable)
    refuse_stored_keys(plan.model_dump_json(), key.secret)
    return nullcontext(models.player(plan, retries, timeout, key))


def _play(
    arena: "Arena",
    evaluation: "Evaluation",
    player: AbstractContextManager["PlayRun"],
    concurrency: int,
    is_new: bool,
) -> None:
    from colosseum.evals import runner
    from colosseum.services.evaluations import episodes

    left = len(episodes.pending(arena, evaluation))
    go_on = f"What was played is kept. Go on with: colosseum eval --resume {evaluation.id}"
    context = click.get_current_context()
    if variable := context.params["api_key_env"]:
        go_on += f" --api-key-env {variable}"
    if context.get_parameter_source("timeout") == ParameterSource.COMMANDLINE:
        go_on += f" --timeout {context.params['timeout']:g}"
    say(f"Evaluation {evaluation.id}: {evaluation.name}, {left} to play", err=True)
    try:
        with player as play_run:
            played = runner.play(arena, evaluation, play_run, concurrency)
            for _ in tracked(played, left, "Playing"):
                pass
    except KeyboardInterrupt:
        say(f"Stopped. {go_on}", err=True)
        os._exit(INTERRUPTED)  # A normal exit would wait for every reply that is under way.
    except Refusal:
        if not (is_new and episodes.discard_if_empty(arena, evaluation)):
            say(go_on, err=True)
        raise
