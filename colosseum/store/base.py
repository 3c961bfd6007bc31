"""The base of the models, which gives each table a row type."""

import dataclasses
from collections import namedtuple
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic_core import from_json, to_json
from sqlalchemy import Dialect, String, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, MappedAsDataclass

Json = dict[str, Any]


class JsonText(TypeDecorator[Json]):
    """The type of a `Mapped[Json]` column: a dict in Python, and text in the file."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: Json | None, dialect: Dialect) -> str | None:
        return None if value is None else to_json(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Json | None:
        return None if value is None else from_json(value)


class Model(MappedAsDataclass, DeclarativeBase, eq=False, repr=False):
    """A table, whose rows are named tuples.

    `Run.steps` is a column to build statements with, as usual. But `Run(...)` and queries give
    a `Run.Row`: a named tuple with the model's fields, defaults and properties, which costs far
    less than an object that the ORM tracks. To mypy it is a `Run`; to `isinstance` it is not.

    A column with `init=False` can be used in statements, but is left out of the rows.
    """

    type_annotation_map: ClassVar = {Json: JsonText}
    Row: ClassVar[Any]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.Row = _row_type(cls)

    def __new__(cls, *values: Any, **named: Any) -> Any:
        return cls.Row(*values, **named)

    if TYPE_CHECKING:  # What a row has from being a named tuple.

        def _replace(self, **changes: Any) -> Self: ...
        def _asdict(self) -> dict[str, Any]: ...
        def __getitem__(self, index: slice) -> tuple[Any, ...]: ...


def _row_type(model: Any) -> type:
    """Return the named tuple for a model's rows."""
    columns = model.__table__.columns
    names = [f.name for f in dataclasses.fields(model) if f.init or f.name not in columns]
    optional = [f.name for f in dataclasses.fields(model) if f.default is not dataclasses.MISSING]
    declared = [columns[name].default for name in names if name in optional and name in columns]
    defaults = [default.arg if default else None for default in declared]
    fields = namedtuple(model.__name__, names, defaults=defaults)  # type: ignore[misc]
    properties = {name: each for name, each in vars(model).items() if isinstance(each, property)}
    found_at = {"__module__": model.__module__, "__qualname__": f"{model.__name__}.Row"}  # Pickle.
    return type(model.__name__, (fields,), {"__slots__": (), **properties, **found_at})
