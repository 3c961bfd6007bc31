"""`colosseum eval`."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from colosseum.cli.common import opened, say, tracked
from colosseum.cli.options import (
    Number,
    choice,
    html_option,
    json_option,
    price_options,
    suite_options,
)
from colosseum.cli.provider_options import DEFAULT_TIMEOUT, provider_options, refuse_stored_keys
from colosseum.cli.summaries import present, resume_advice
from colosseum.errors import Refusal
from colosseum.evals import providers

if TYPE_CHECKING:
    from colosseum.evals.runner import PlayRun
    from colosseum.services.arena import Arena
    from colosseum.services.evaluations.plan import Plan
    from colosseum.store.evaluations import Evaluation

BELOW_THRESHOLD, PROVIDER_ERRORS, INTERRUPTED = 1, 3, 130


class _Access(NamedTuple):
    """How the player is reached this time. None of it is stored with the evaluation."""

    retries: int
    timeout: float
    key_variable: str | None
    address_is_typed: bool

    def resume_flags(self) -> str:
        """Return the options that a resume needs to be given again."""
        key = f" --api-key-env {self.key_variable}" if self.key_variable else ""
        return key if self.timeout == DEFAULT_TIMEOUT else f"{key} --timeout {self.timeout:g}"


@click.command("eval")
@provider_options
@click.option("--agent", metavar="COMMAND", help="A program to run once for each map.")
@click.option("--bot", help="A baseline, such as optimal, greedy or random.")
@suite_options
@click.option("--seed", help="Up to 40 characters. Gives a suite that nobody has trained on.")
@click.option("--maps", type=click.IntRange(1, 5000), help="In each tier.")
@click.option("--epochs", type=click.IntRange(1, 100), help="Plays of each map. Default: 1.")
@click.option("--label", help="Its name in reports, on boards and in `compare`.")
@click.option("--protocol", type=choice("tools", "text"), help="Default: tools.")
@click.option("--view", type=choice("text", "image"), help="Default: text.")
@price_options
@click.option("--concurrency", type=click.IntRange(1, 256), default=4, show_default=True)
@click.option("--resume", metavar="ID", help="Play what an evaluation has left.")
@click.option(
    "--fail-under", type=Number(0), metavar="N", help="Exit with 1 if the score is lower."
)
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
    from colosseum.cli import plans
    from colosseum.evals import prompts
    from colosseum.services.evaluations import episodes, results, suites

    given = plans.tidied(options)
    access = _Access(retries, timeout, api_key_env, "base_url" in given)
    plan = None if resume else plans.new(given)  # Bad options make no data folder.
    with opened(create=not resume) as arena:
        if plan:
            tasks, player = suites.tasks(arena, plan), _player(arena, plan, access)
            evaluation = episodes.create(arena, plan, tasks, prompt_version=prompts.VERSION)
        else:
            found = results.find(arena, resume or "")
            plan = plans.resumed(found, given)
            player = _player(arena, plan, access)
            evaluation = episodes.revise(arena, found.evaluation, plan)
        flags = access.resume_flags()
        _play(arena, evaluation, player, 1 if plan.bot else concurrency, flags, is_new=not resume)
        summary = present(results.of(arena, evaluation), html, as_json, flags)
    _exit_unless_passed(summary, fail_under)


def _player(arena: "Arena", plan: "Plan", access: _Access) -> AbstractContextManager["PlayRun"]:
    if plan.agent:
        from colosseum.cli import agents

        return agents.player(arena, plan, access.timeout)
    if plan.bot:
        from colosseum.evals import bots

        return nullcontext(bots.player(plan))
    from colosseum.evals import models

    key = providers.find_key(
        plan.provider, plan.base_url, access.address_is_typed, access.key_variable
    )
    refuse_stored_keys(plan.model_dump_json(), key.secret)
    return nullcontext(models.player(plan, access.retries, access.timeout, key))


def _play(
    arena: "Arena",
    evaluation: "Evaluation",
    player: AbstractContextManager["PlayRun"],
    concurrency: int,
    resume_flags: str,
    is_new: bool,
) -> None:
    """Play what is left, showing progress. If that is cut short, say how to go on."""
    from colosseum.evals import runner
    from colosseum.services.evaluations import episodes

    left = len(episodes.pending(arena, evaluation))
    go_on = f"What was played is kept. {resume_advice(evaluation.id, resume_flags)}"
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


def _exit_unless_passed(summary: dict[str, Any], fail_under: float | None) -> None:
    if summary["errors"]:
        sys.exit(PROVIDER_ERRORS)
    if fail_under is None:
        return
    if not summary["maps"]:
        raise click.ClickException("--fail-under needs a score, and every level is unproven.")
    if summary["score"] < fail_under:
        say(f"The score is under {fail_under:g}.", err=True)
        sys.exit(BELOW_THRESHOLD)
