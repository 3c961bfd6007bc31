"""A template is handed only what its viewer may see, so that no edit to one can leak more."""

import gc
from types import FunctionType, ModuleType

import flask
import jinja2
import pytest

from colosseum.config import Settings
from colosseum.games.artillery import game as artillery
from colosseum.games.artillery.physics import BASE, Physics
from colosseum.games.sokoban import game as sokoban
from colosseum.games.sokoban.board import Level
from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations.results import Results
from colosseum.services.puzzle import Puzzle
from colosseum.services.runs.plays import Play
from colosseum.store.evaluations import Episode
from colosseum.store.players import Player
from colosseum.store.runs import Run
from tests.support.artillery import physics_of
from tests.support.cli import colosseum
from tests.support.client import DAY
from tests.support.walk import everything, visit_what_needs_setting_up

HOLDERS = (
    *(Arena, Caller, Settings, flask.Flask, flask.Request, flask.Config),
    *(Play, Puzzle, Run, Player, Results, Episode),
    *(sokoban.Map, sokoban.State, artillery.State, Physics),
)


def within(value):
    """The value and all that it leads to, short of code: items, attributes and closures."""
    seen, waiting = {}, [value]
    while waiting:
        each = waiting.pop()
        if id(each) not in seen and not isinstance(each, type | ModuleType):
            seen[id(each)] = each
            is_function = isinstance(each, FunctionType)
            waiting += (each.__closure__ or ()) if is_function else gc.get_referents(each)
    return list(seen.values())


def leaks(rendered, secrets):
    """Each template that was handed a holder of secrets, a secret, or text with one in it."""
    texts = [secret for secret in secrets if isinstance(secret, str)]
    others = [secret for secret in secrets if not isinstance(secret, str)]
    found = set()
    for template, values in rendered:
        for each in within(values):
            if isinstance(each, HOLDERS):
                found.add((template, type(each)))
            elif isinstance(each, str):
                found.update((template, text) for text in texts if text in each)
            elif isinstance(each, float | bytes | Level) and each in others:
                found.add((template, each))
    return found


@pytest.fixture
def arena(make_arena):
    return make_arena(rate_limits=False)


@pytest.fixture
def rendered(arena):
    """The name and values of each template that the site renders."""
    found = []

    def keep(app, template, context):
        found.append((template.name, dict(context)))

    with flask.template_rendered.connected_to(keep, arena.app):
        yield found


def lasting_secrets(arena, *artillery_runs):
    physics = [value for run_id in artillery_runs for value in physics_of(arena, run_id)]
    seeds = [seed for (seed,) in arena.sql("SELECT seed FROM runs")]
    return [arena.core.secret, *BASE, *physics, *seeds]


def test_no_page_or_fragment_is_handed_a_secret(arena, nova, ends, rendered):
    visit_what_needs_setting_up(arena)
    list(everything(arena, nova, ends))
    lasting = [nova.key, *lasting_secrets(arena, ends["artillery"]["run_id"])]
    daily, visual = arena.layout(1), arena.layout(2)
    sealed = [daily["solution"], visual["solution"], Level.from_grid(visual["grid"])]
    sealed.append("the grid is secret")
    assert leaks([*rendered, ("globals", arena.app.jinja_env.globals)], lasting + sealed) == set()

    arena.now += DAY
    list(everything(arena, nova, ends))
    assert leaks(rendered, lasting) == set()
    assert {secret for _, secret in leaks(rendered, sealed)} == set(sealed)  # Each can be found.

    used = {name for _, name in arena.app.jinja_env.cache}
    unused = set(arena.app.jinja_env.list_templates()) - used
    assert unused == {"evals/standalone.html", "parts/timeline.html"}


@pytest.mark.parametrize(("game", "bot"), [("sokoban", "greedy"), ("artillery", "bracketing")])
def test_the_standalone_report_is_handed_no_secret(arena, monkeypatch, game, bot):
    rendered, render = [], jinja2.Template.render

    def keep(template, **values):
        rendered.append((template.name, values))
        return render(template, **values)

    monkeypatch.setattr(jinja2.Template, "render", keep)
    colosseum(arena.folder, "eval", "--game", game, "--bot", bot)
    secrets = lasting_secrets(arena, 1) if game == "artillery" else [arena.layout(1)["solution"]]
    assert [name for name, _ in rendered] == ["evals/standalone.html"]
    assert leaks(rendered, secrets) == set()


def test_the_search_finds_a_holder_however_it_is_wrapped(arena):
    core = arena.core
    for wrapped in ([{"in": (core,)}], lambda: core, core.sign):
        assert {("page", Arena), ("page", core.secret)} <= leaks([("page", wrapped)], [core.secret])
