"""Imported packs of levels.

A large pack takes many transactions to add or remove. Meanwhile a row numbered 0 hides it.
"""

from sqlite3 import Connection

from sqlalchemy import bindparam, delete, func, insert, literal, select

from colosseum.store import rows
from colosseum.store.models import PackLevel as PackLevel
from colosseum.store.query import Query

_IN_PACK = PackLevel.pack == bindparam("pack")
_PACKS = select(PackLevel.pack, func.count()).group_by(PackLevel.pack)
_SHOWN = Query(_PACKS.having(func.min(PackLevel.number) > 0))
_HIDDEN = Query(_PACKS.having(func.min(PackLevel.number) == 0))


def sizes(sql: Connection) -> dict[str, int]:
    """Return each pack that is not hidden, with its number of levels."""
    return dict(_SHOWN.each(sql))


_SIZE = Query(select(func.count()).where(_IN_PACK))


def size(sql: Connection, pack: str) -> int:
    """Return how many levels a pack has."""
    return _SIZE.one(sql, pack=pack)


def hidden(sql: Connection) -> dict[str, int]:
    """Return each hidden pack, with its number of rows."""
    return dict(_HIDDEN.each(sql))


_LEVELS = Query(
    select(PackLevel)
    .where(_IN_PACK, PackLevel.number > bindparam("after"))
    .order_by(PackLevel.number)
    .limit(bindparam("limit"))
)


def levels(sql: Connection, pack: str, after: int = 0, limit: int = -1) -> list[PackLevel]:
    """Return a pack's levels numbered above `after`, in order. A hidden pack has none."""
    if rows.find(sql, PackLevel, pack=pack, number=0):
        return []
    return _LEVELS.all(sql, pack=pack, after=after, limit=limit)


def add(sql: Connection, pack: str, level: PackLevel) -> None:
    """Add a level to a pack."""
    rows.insert(sql, PackLevel, pack=pack, **level._asdict())


_BLANK = {"number": 0, "title": "", "author": "", "optimal": 0}
_HIDE = Query(
    insert(PackLevel)
    .prefix_with("OR IGNORE")
    .from_select(
        [PackLevel.pack, PackLevel.puzzle_id, *_BLANK],
        select(PackLevel.pack, PackLevel.puzzle_id, *map(literal, _BLANK.values()))
        .where(_IN_PACK)
        .limit(1),
    )
)


def hide(sql: Connection, pack: str) -> None:
    """Hide a pack, if it has any levels."""
    _HIDE.run(sql, pack=pack)


def reveal(sql: Connection, pack: str) -> None:
    """Show a hidden pack."""
    rows.delete(sql, PackLevel, pack=pack, number=0)


_LAST = select(PackLevel.number).where(_IN_PACK).order_by(PackLevel.number.desc())
_REMOVE_LAST = Query(
    delete(PackLevel).where(_IN_PACK, PackLevel.number.in_(_LAST.limit(bindparam("count"))))
)


def remove_last(sql: Connection, pack: str, count: int) -> None:
    """Remove so many rows from the pack's end, so that the one that hides it goes last."""
    _REMOVE_LAST.run(sql, pack=pack, count=count)
