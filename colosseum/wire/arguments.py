"""Reading arguments as people and models really send them."""

import datetime
import math
from collections.abc import Collection, Mapping
from typing import Annotated, Any, ClassVar, Final, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from colosseum.errors import Refusal, quoted
from colosseum.games.registry import BOARDS, DEFAULT_MODE, GAMES
from colosseum.games.spec import EVALUATION
from colosseum.phrases import phrase
from colosseum.text import one_line, printable

_PERIODS = {"today": "day", "daily": "day", "30d": "month", "30": "month", "all-time": "all"}
_NOT_LISTED: Final = "literal_error"  # Pydantic's name for it. Its message lists the values.


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it must be a number")
    return value


def _day(value: str) -> str:
    try:
        return datetime.date.fromisoformat(value).isoformat()
    except ValueError:
        raise ValueError("it must be a date written as YYYY-MM-DD") from None


def _one_of(names: Collection[str], name: str) -> str:
    if name not in names:
        raise PydanticCustomError(_NOT_LISTED, "it must be one of {all}", {"all": ", ".join(names)})
    return name


def _board(name: str) -> str:
    return _one_of((*BOARDS, EVALUATION), name)


def _game(name: str) -> str:
    return _one_of(GAMES, name)


Lower = BeforeValidator(_lower)
Number = BeforeValidator(_number)
Printable = AfterValidator(printable)
OneLine = AfterValidator(one_line)
Count = Annotated[int, Field(ge=0, le=2**53), Number]
RunId = Annotated[int, Field(ge=1, le=2**53), Number]
PageNumber = Annotated[int, Field(ge=1, le=100_000), Number]
Short = Annotated[str, StringConstraints(max_length=200)]
Label = Annotated[str, StringConstraints(max_length=100), OneLine]
Seed = Annotated[str, StringConstraints(max_length=64), Printable]
Note = Annotated[str, StringConstraints(max_length=2000), Printable]
Day = Annotated[str, Field(json_schema_extra={"format": "date"}), AfterValidator(_day)]
Harness = Annotated[Literal["model", "tools", "solver"], Lower]
BoardName = Annotated[str, Lower, AfterValidator(_board)]
GameName = Annotated[str, Lower, AfterValidator(_game)]
SuiteName = Annotated[Short, Lower]
Period = Annotated[
    Literal["day", "month", "all"],
    BeforeValidator(lambda value: _PERIODS.get(str(_lower(value)), _lower(value))),
]


class BadArgument(Refusal):
    """Its message goes on in pydantic's English, so other languages get it `in_short`."""

    in_short: str


def _in_short(name: str, problem: ErrorDetails | None) -> str:
    if problem and problem["type"] == "missing":
        return phrase("`%(name)s` is missing. Fill it in, and try again.", name=name)
    if problem and problem["type"] == "string_too_long":
        most = problem["ctx"]["max_length"]
        return phrase("`%(name)s` can have at most %(most)s characters.", name=name, most=most)
    return phrase("`%(name)s` cannot have that value. Check it, and try again.", name=name)


class Arguments(BaseModel):
    """A bad field is refused as `invalid_<field>`, unless `codes` names another error."""

    model_config = ConfigDict(
        str_strip_whitespace=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )
    codes: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def read(cls, values: Mapping[str, Any]) -> Self:
        # Forms and models send an empty value for what they mean to leave out.
        given = {name: value for name, value in values.items() if value not in (None, "")}
        for name, value in given.items():
            if isinstance(value, float) and not math.isfinite(value) and name in cls.model_fields:
                raise cls._refusal(name, f"cannot be {value}")  # It would pass as the text "nan".
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problem = error.errors(include_url=False)[0]
        name, why = str(problem["loc"][0]), problem["msg"].removeprefix("Value error, ")
        if name not in given:
            raise cls._refusal(name, "is missing", problem)
        fault = f"cannot be {quoted(given[name])}: {why[0].lower()}{why[1:]}"
        raise cls._refusal(name, fault, problem)

    @classmethod
    def _refusal(cls, name: str, fault: str, problem: ErrorDetails | None = None) -> Refusal:
        lists_values = problem and problem["type"] == _NOT_LISTED
        description = None if lists_values else cls.model_fields[name].description
        message = f"`{name}` {fault}. {description or ''}"
        refusal = BadArgument(cls.codes.get(name, f"invalid_{name}"), message.strip())
        refusal.in_short = _in_short(name, problem)
        return refusal


class SuiteChoice(Arguments):
    game: GameName = Field(default=DEFAULT_MODE.game, description=f"{' or '.join(GAMES)}.")
    suite: SuiteName = Field(default="quick", description="Such as quick or standard.")


class Keyed(Arguments):
    codes: ClassVar[Mapping[str, str]] = {"api_key": "invalid_api_key"}
    api_key: str | None = Field(
        default=None, description="The key from registration, unless the connection carries it."
    )
