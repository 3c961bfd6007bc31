"""Runs SQLAlchemy statements on a plain sqlite3 connection, compiling each only once.

A session costs more than a whole move, so a query is a constant and a function that runs it:

    _OF_PUZZLE = Query(select(Run).where(Run.puzzle_id == bindparam("puzzle_id")))

    def of_puzzle(sql: Connection, puzzle_id: int) -> list[Run]:
        return _OF_PUZZLE.all(sql, puzzle_id=puzzle_id)

A model comes back as its row, a column as its value, and several of either as a tuple.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from operator import itemgetter
from sqlite3 import Connection, Cursor
from typing import Any, Generic, NamedTuple, TypeVar, TypeVarTuple, overload

from sqlalchemy import BindParameter, CompoundSelect, Select, UnaryExpression, UpdateBase
from sqlalchemy.dialects.sqlite import base, pysqlite
from sqlalchemy.orm import QueryableAttribute
from sqlalchemy.sql.operators import custom_op

T = TypeVar("T")
V = TypeVar("V")
Vs = TypeVarTuple("Vs")
_Reader = Callable[[Sequence[Any]], Any]
_SQLITE = pysqlite.dialect(paramstyle="qmark")  # sqlite3 binds by position faster than by name.


class _Compiled(NamedTuple):
    text: str
    names: Sequence[str]  # Of the parameters, in the text's order.
    encoders: dict[str, Callable[[Any], Any]]  # For the parameters whose types need one.
    read: _Reader


class Query(Generic[T]):
    """A statement whose `bindparam`s are given by name at each call."""

    @overload
    def __init__(self: "Query[V]", statement: Select[V]) -> None: ...
    @overload
    def __init__(self: "Query[tuple[*Vs]]", statement: Select[*Vs]) -> None: ...
    @overload
    def __init__(self: "Query[Any]", statement: UpdateBase | CompoundSelect[*Vs]) -> None: ...
    def __init__(self, statement: Any) -> None:
        self._statement = statement

    def run(self, sql: Connection, /, **parameters: Any) -> Cursor:
        """Execute the statement and return SQLite's cursor."""
        return self._execute(sql, parameters)

    def each(self, sql: Connection, /, **parameters: Any) -> Iterator[T]:
        """Return the results one at a time. Use them up before the transaction ends."""
        return map(self._compiled.read, self._execute(sql, parameters))

    def all(self, sql: Connection, /, **parameters: Any) -> list[T]:
        """Return every result."""
        return list(map(self._compiled.read, self._execute(sql, parameters)))

    def first(self, sql: Connection, /, **parameters: Any) -> T | None:
        """Return the first result, or None."""
        return next(map(self._compiled.read, self._execute(sql, parameters)), None)

    def one(self, sql: Connection, /, **parameters: Any) -> T:
        """Return the first result, or raise LookupError."""
        if (values := self._execute(sql, parameters).fetchone()) is None:
            raise LookupError(f"No row for: {self._compiled.text}")
        result: T = self._compiled.read(values)
        return result

    def _execute(self, sql: Connection, parameters: dict[str, Any]) -> Cursor:
        """Encode the parameters and hand the statement to SQLite."""
        text, names, encoders, _ = self._compiled
        for name in encoders:
            parameters[name] = encoders[name](parameters[name])
        return sql.execute(text, [parameters[name] for name in names])

    @cached_property
    def _compiled(self) -> _Compiled:
        """Compile at first use, so that a command pays only for the queries that it runs."""
        statement = self._statement
        if isinstance(statement, Select):
            selected = [each["expr"] for each in statement.column_descriptions]
            statement = statement.with_only_columns(*(c for s in selected for c in _columns(s)))
        else:
            selected = list(statement.exported_columns)
        compiler = _Compiler(_SQLITE, statement)
        encoders: dict[str, Any] = {
            name: encode
            for parameter, name in compiler.bind_names.items()
            if (encode := parameter.type.dialect_impl(_SQLITE).bind_processor(_SQLITE))
        }
        return _Compiled(compiler.string, compiler.positiontup or (), encoders, _reader(selected))


def unindexed(column: QueryableAttribute[V]) -> UnaryExpression[V]:
    """Return `+column`, which keeps SQLite from choosing an index for that column's sake."""
    return UnaryExpression(column.expression, operator=custom_op("+"), type_=column.type)


class _Compiler(base.SQLiteCompiler):
    """Writes a statement's constants into its text, where SQLite's planner can see them."""

    def visit_bindparam(self, bindparam: BindParameter[Any], **options: Any) -> Any:  # type: ignore[override]
        options["literal_binds"] = not bindparam.required
        return super().visit_bindparam(bindparam, **options)  # type: ignore[no-untyped-call]


def _columns(selected: Any) -> list[Any]:
    """Return the columns of a model's row, or else the one column that was selected."""
    if isinstance(selected, type):
        return [getattr(selected, name) for name in selected.Row._fields]  # type: ignore[attr-defined]
    return [selected]


def _reader(selected: list[Any]) -> _Reader:
    """Return the function that makes a result out of the values that SQLite gives for it."""
    makers = [_maker(each) for each in selected]
    shape = makers[0] if len(selected) == 1 else _tuple_maker(makers, selected)
    types = [c.type.dialect_impl(_SQLITE) for each in selected for c in _columns(each)]
    decoders = [each.result_processor(_SQLITE, None) for each in types]
    if not any(decoders):
        return shape
    return lambda values: shape([d(v) if d else v for d, v in zip(decoders, values, strict=True)])


def _maker(selected: Any) -> _Reader:
    """Return the function that makes a model's row, or picks a column's value."""
    is_model = isinstance(selected, type)
    return partial(tuple.__new__, selected.Row) if is_model else itemgetter(0)


def _tuple_maker(makers: Iterable[_Reader], selected: list[Any]) -> _Reader:
    """Return the function that makes a tuple. A row that an outer join missed is None in it."""
    if not any(isinstance(each, type) for each in selected):
        return tuple
    parts, end = [], 0
    for make, each in zip(makers, selected, strict=True):
        start, end = end, end + len(_columns(each))
        parts.append((make, slice(start, end), (None,) * (end - start)))

    def make_tuple(values: Sequence[Any]) -> tuple[Any, ...]:
        values = tuple(values)
        return tuple(
            [None if values[at] == nulls else make(values[at]) for make, at, nulls in parts]
        )

    return make_tuple
