"""Reading and writing one row of any model, with no statement to declare."""

from collections.abc import Iterable
from functools import cache
from sqlite3 import Connection
from typing import Any, TypeVar

import sqlalchemy as sa

from colosseum.store.base import Model
from colosseum.store.query import Query

M = TypeVar("M", bound=Model)


def find(sql: Connection, model: type[M], /, **equal: Any) -> M | None:
    """Return a row whose columns have these values, or None."""
    row: M | None = _select(model, *equal).first(sql, **equal)
    return row


def get(sql: Connection, model: type[M], /, **equal: Any) -> M:
    """Return a row whose columns have these values, or raise LookupError."""
    row: M = _select(model, *equal).one(sql, **equal)
    return row


def insert(sql: Connection, model: type[Model], /, **values: Any) -> int:
    """Add a row and return its id, if its table has ids."""
    values = model.Row._field_defaults | values
    return _insert(model, "", *values).run(sql, **values).lastrowid or 0


def replace(sql: Connection, model: type[Model], /, **values: Any) -> None:
    """Add a row, in place of any with the same key."""
    values = model.Row._field_defaults | values
    _insert(model, "OR REPLACE", *values).run(sql, **values)


def update(sql: Connection, model: type[Model], row_id: int, /, **values: Any) -> None:
    """Change columns of the row with this id."""
    _update(model, *values).run(sql, id=row_id, **values)


def delete(sql: Connection, model: type[Model], /, **equal: Any) -> int:
    """Delete the rows whose columns have these values, and return how many there were."""
    return _delete(model, *equal).run(sql, **equal).rowcount


# One query for each model and set of column names. The names come from the code, so they are few.


@cache
def _select(model: Any, *names: str) -> Query[Any]:
    return Query(sa.select(model).filter_by(**_parameters(names)))


@cache
def _insert(model: Any, prefix: str, *names: str) -> Query[Any]:
    return Query(sa.insert(model).prefix_with(prefix).values(_parameters(names)))


@cache
def _update(model: Any, *names: str) -> Query[Any]:
    return Query(sa.update(model).filter_by(id=sa.bindparam("id")).values(_parameters(names)))


@cache
def _delete(model: Any, *names: str) -> Query[Any]:
    return Query(sa.delete(model).filter_by(**_parameters(names)))


def _parameters(names: Iterable[str]) -> dict[str, Any]:
    """Return a parameter for each column, under the column's name."""
    return {name: sa.bindparam(name) for name in names}
