"""From the options of `colosseum eval` to a plan: a new one, or a stored one with changes."""

from collections.abc import Callable
from typing import Any

import click

from colosseum.cli.options import flag_of
from colosseum.cli.provider_options import checked_address
from colosseum.evals import prompts, providers
from colosseum.games.registry import GAMES
from colosseum.services.evaluations.plan import PRICES, Plan
from colosseum.services.evaluations.results import Results
from colosseum.text import one_line, slug

Given = dict[str, Any]  # The options on the command line, under the plan's names.

# What --resume may change. Anything else would make its maps unlike each other.
_REVISABLE = {"base_url", "maps", "epochs", "label", *PRICES}
_FOR_MODELS = {"provider", "base_url", "protocol", "reasoning_effort", "temperature", "max_tokens"}
_FOR_MODELS |= {"extra_body", *PRICES}
_LONGEST_AGENT_PROMPT = 100_000  # Bytes. Linux starts no program with a variable over 128 KB.


def tidied(options: dict[str, Any]) -> Given:
    """Return the options that were given, as they are stored."""
    tidy: dict[str, Callable[[str], str]] = dict.fromkeys(("model", "seed", "label"), one_line)
    tidy |= {"agent": str.strip, "bot": slug}
    given = {k: tidy[k](v) if k in tidy else v for k, v in options.items() if v is not None}
    for name, most in (("seed", 40), ("label", 100)):
        if len(given.get(name, "")) > most:
            raise click.UsageError(f"--{name} takes up to {most} characters.")
    if given.get("label", "").isdecimal():
        raise click.UsageError("--label needs a letter, or it would be read as an id.")
    return given


def new(given: Given) -> Plan:
    """Return the plan for a new evaluation, or refuse options that do not go together."""
    players = {"model": _model_plan, "agent": _agent_plan, "bot": _bot_plan}
    if len(chosen := [name for name in players if given.get(name)]) != 1:
        raise click.UsageError("Give one of --model, --agent, --bot and --resume.")
    plan = players[chosen[0]](given)
    if plan.view not in plan.spec.eval_spec.views:
        games = [spec.title for spec in GAMES.values() if plan.view in spec.eval_spec.views]
        raise click.UsageError(f"--view {plan.view} is for {' and '.join(games)}.")
    return plan


def resumed(found: Results, given: Given) -> Plan:
    """Return the evaluation's plan with the changes given, or refuse to go on with it."""
    changed = {key: value for key, value in given.items() if getattr(found.plan, key) != value}
    # Without a cap, no reply that was played had been cut off.
    revisable = _REVISABLE if found.plan.max_tokens else _REVISABLE | {"max_tokens"}
    if fixed := changed.keys() - revisable:
        raise click.UsageError(f"{flag_of(min(fixed))} cannot change on --resume.")
    if found.evaluation.origin != "local":
        raise click.ClickException("It was not played by this command, so it cannot go on here.")
    if found.evaluation.published and changed.keys() & {"maps", "epochs"}:
        advice = f"First run `colosseum evals unpublish {found.evaluation.id}`."
        raise click.ClickException(f"It is published as the result of its present suite. {advice}")
    if found.evaluation.prompt_version != prompts.VERSION and found.plan.model:
        raise click.ClickException("The prompts have changed since it began. Start a new one.")
    return found.plan.model_copy(update=changed)


def _model_plan(given: Given) -> Plan:
    provider = providers.PROVIDERS[given.get("provider", providers.DEFAULT)]
    if "base_url" not in given and (address := provider.set_address):
        return Plan(**given, base_url=checked_address(address, provider.address_variable))
    return Plan(**given)


def _agent_plan(given: Given) -> Plan:
    if unused := given.keys() & _FOR_MODELS:
        advice = "An agent's settings go in its command."
        raise click.UsageError(f"{flag_of(min(unused))} is for --model. {advice}")
    prompt = given.get("system_prompt", "").encode()
    if len(prompt) > _LONGEST_AGENT_PROMPT or b"\0" in prompt:
        raise click.UsageError("With --agent, --system-prompt takes up to 100 KB of plain text.")
    return Plan(**given)


def _bot_plan(given: Given) -> Plan:
    """Return the bot's plan. Without --game, it plays the game that has a bot of that name."""
    if unused := given.keys() & {*_FOR_MODELS, "system_prompt"}:
        raise click.UsageError(f"{flag_of(min(unused))} does not go with --bot.")
    games = [name for name, spec in GAMES.items() if given["bot"] in spec.eval_spec.bots]
    return Plan(**({"game": games[0]} if games else {}) | given)
