"""What every template can use, whether or not a server renders it."""

from flask import Flask
from jinja2 import Environment, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from colosseum.games.protocol import Json
from colosseum.games.registry import BOARDS, DEFAULT_MODE, GAMES
from colosseum.games.spec import Column
from colosseum.phrases import phrase
from colosseum.text import printable
from colosseum.web import charts, language, local_formats, navigation, vocabulary
from colosseum.web.evaluations import suites
from colosseum.web.registry import GAME_PAGES, pages_of_board
from colosseum.web.templating import asset, has_player, here
from colosseum.web.views import Part
from colosseum.wire.links import event_path, profile_path

_YEAR = 365 * 86400
_STYLESHEETS = ("css/site.css", "css/games.css")


def install(app: Flask) -> None:
    """Set up the application's templates."""
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR  # Safe, as `asset` changes the address.
    language.install(app)
    configure(app.jinja_env)
    app.jinja_env.globals.update(
        asset=asset, has_player=has_player, here=here, here_in=language.here_in
    )
    # Flask's own globals lead to the application, and so to the arena and its secrets.
    for name in ("config", "g", "request", "session", "url_for"):
        del app.jinja_env.globals[name]


def configure(environment: Environment) -> None:
    """Add the globals and filters that need no request."""
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.policies["ext.i18n.trimmed"] = True
    environment.finalize = _said
    environment.globals.update(
        LANGUAGES=language.LANGUAGES,
        language=language.current,
        in_language=language.added_to,
        BOARD_TITLES={name: board.title for name, board in BOARDS.items()},
        DEFAULT_BOARD=DEFAULT_MODE.name,
        GAME_TITLES={name: spec.title for name, spec in GAMES.items()},
        HARNESSES=vocabulary.HARNESSES,
        HOSTED_SUITES=suites.every(),
        navigation=navigation.build(),
        charts=charts,
        countries=local_formats.countries,
        render_part=_render_part,
        stylesheets=[*_STYLESHEETS, *(s for p in GAME_PAGES.values() for s in p.stylesheets)],
    )
    for pages in GAME_PAGES.values():
        environment.globals.update(pages.template_globals)
    environment.filters.update(
        amount=charts.amount,
        cell=_cell,
        country_name=pass_context(lambda page, code: local_formats.country_name(code)),
        duration=_duration,
        event_path=event_path,
        in_words=vocabulary.in_words,
        long_date=pass_context(lambda page, day: local_formats.long_date(day)),
        map_name=vocabulary.map_name,
        plural=_plural,
        podium_text=_podium_text,
        profile_path=profile_path,
        role_name=vocabulary.role_name,
        say=_said,
        setting=_setting,
        suite_name=vocabulary.suite_name,
        thousands="{:,}".format,
    )


@pass_context
def _render_part(page: Context, part: Part) -> Markup:
    """Render a part with its own values, and those of the page around it."""
    return Markup(page.environment.get_template(part.template).render(page.parent, **part.values))


@pass_context  # Or Jinja would work out a constant once, in the first reader's language.
def _said(page: Context, value: object) -> object:
    return language.say(value)


@pass_context
def _plural(page: Context, count: int, noun: str) -> object:
    return language.say(vocabulary.plural(count, noun))


def _duration(seconds: float) -> str:
    """Return minutes and seconds, to the hundredth by which ties are broken."""
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def _cell(value: object, column: Column) -> str:
    """Return a value as its column of a board shows it."""
    if isinstance(value, bool):
        return phrase("yes") if value else phrase("no")
    if isinstance(value, float):
        return f"{value:.2f}" if "ratio" in column.key else f"{value:.1f}"
    return "" if value is None else str(value)


def _setting(value: object) -> str:
    """Return one of an evaluation's settings as text."""
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or phrase("not set")
    return phrase("not set") if value is None else printable(str(value))


def _podium_text(row: Json, board: str) -> str:
    """Return a row's result in a few words."""
    if describe := pages_of_board(board).podium_text:
        return describe(row)
    shown = (column for column in BOARDS[board].columns if row.get(column.key) is not None)
    texts = (
        phrase("%(label)s: %(value)s", label=column.label, value=_cell(row[column.key], column))
        for column in shown
    )
    return next(texts, "")
