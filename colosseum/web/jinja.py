"""What every template can use, whether or not a server renders it."""

from datetime import date

from jinja2 import Environment

from colosseum.services.accounts import names
from colosseum.services.modes import BOARDS
from colosseum.web import charts, scenes
from colosseum.wire.links import profile_path


def configure(environment: Environment) -> None:
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(
        BOARDS=BOARDS, charts=charts, scenes=scenes, countries=names.countries
    )
    environment.filters.update(profile_path=profile_path, country_name=names.country_name)
    environment.filters.update(long_date=long_date, plural=plural)


def long_date(day: str) -> str:
    parsed = date.fromisoformat(day)
    return f"{parsed:%A} {parsed.day} {parsed:%B %Y}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
