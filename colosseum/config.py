"""Settings, read from COLOSSEUM_* variables and checked at start."""

import difflib
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
)

from colosseum.errors import Refusal, quoted

PREFIX = "COLOSSEUM_"
_lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


def _zone(value: object) -> object:
    """Return a zone's own name, given it in any letter case."""
    if not isinstance(value, str):
        return value
    if name := {name.lower(): name for name in available_timezones()}.get(value.lower()):
        return name
    raise ValueError("unknown zone")


def _with_footer(url: str, others: ValidationInfo) -> str:
    if url and others.data.get("footer") == "":
        raise ValueError("a link with no text")
    return url


class Settings(BaseModel):
    """Each description completes the sentence "It must be …"."""

    model_config = ConfigDict(frozen=True, validate_default=True, allow_inf_nan=False)

    data: Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())] = Field(
        default=Path("instance"), description="the path of a folder"
    )
    timezone: Annotated[ZoneInfo, BeforeValidator(_zone)] = Field(
        default=ZoneInfo("Asia/Shanghai"), description="an IANA zone, such as Europe/Paris or UTC"
    )
    public_url: Annotated[str, AfterValidator(lambda url: url.lower().rstrip("/"))] = Field(
        default="",
        pattern=r"^((?i:https?)://[A-Za-z0-9.:\[\]-]+/?)?$",
        description="a scheme and host with no path, such as https://arena.example.com",
    )
    proxy_hops: int = Field(
        default=0, ge=0, le=10, description="the number of proxies in front, from 0 to 10"
    )
    move_interval: float = Field(
        default=1.0, ge=0, le=3600, description="seconds from 0 (no throttle) to 3600"
    )
    rate_limits: bool = Field(default=True, description="on or off")
    registration: Annotated[Literal["open", "invite", "closed"], _lower] = Field(
        default="open", description="open, invite or closed"
    )
    site_name: str = Field(
        default="Agent Colosseum",
        pattern=r"^\P{C}{1,40}$",
        description="one line of up to 40 characters",
    )
    footer: str = Field(
        default="", pattern=r"^\P{C}{0,200}$", description="one line of up to 200 characters"
    )
    footer_url: Annotated[str, AfterValidator(_with_footer)] = Field(
        default="",
        pattern=r"^((?i:https?)://\w[^\s\p{C}]*)?$",
        description=f"an http or https address, with {PREFIX}FOOTER as the link's text",
    )


def read_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    values = {
        name.removeprefix(PREFIX).lower(): value.strip()
        for name, value in environment.items()
        if name.startswith(PREFIX) and value.strip()
    }
    for name in values.keys() - Settings.model_fields.keys():
        guess = difflib.get_close_matches(name, Settings.model_fields, n=1)
        hint = f" Did you mean {variable(guess[0])}?" if guess else ""
        logging.getLogger("colosseum").warning("%s is not a setting.%s", variable(name), hint)
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        names = [str(problem["loc"][0]) for problem in error.errors()]
        raise Refusal("invalid_setting", "\n".join(_hint(n, values[n]) for n in names)) from None


def variable(name: str) -> str:
    return PREFIX + name.upper()


def _hint(name: str, value: str) -> str:
    wanted = Settings.model_fields[name].description
    return f"{variable(name)} is {quoted(value)}. It must be {wanted}."
