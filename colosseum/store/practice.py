"""What a player's practice runs say of their progress."""

from sqlite3 import Connection
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from colosseum.store.base import Json
from colosseum.store.models import PackLevel, Puzzle, Run
from colosseum.store.query import Query


class Tried(NamedTuple):
    """A practice run, and the map that it was on."""

    puzzle_id: int
    status: str
    steps: int
    source: Json
    tier: int | None
    pack: str | None  # None too where the pack has since been removed.


_TRIED = Query(
    select(
        Run.puzzle_id,
        Run.status,
        Run.steps,
        Puzzle.source,
        func.json_extract(Puzzle.layout, "$.tier"),
        PackLevel.pack,
    )
    .join_from(Run, Puzzle, Puzzle.id == Run.puzzle_id)
    .outerjoin(PackLevel, PackLevel.puzzle_id == Run.puzzle_id)
    .where(
        Run.player_id == bindparam("player_id"),
        Run.mode == bindparam("mode"),
        Run.steps > 0,
        Puzzle.game == bindparam("game"),
    )
    .order_by(Run.moved_at.desc(), Run.id.desc())
)


def tried(sql: Connection, player_id: int, game: str) -> list[Tried]:
    """Return a player's practice runs that have a step in them, the last played first."""
    found = _TRIED.each(sql, player_id=player_id, mode="practice", game=game)
    return list(map(Tried._make, found))
