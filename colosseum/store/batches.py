"""Work on every player, in transactions so brief that other writes hardly wait."""

import time
from collections.abc import Callable
from sqlite3 import Connection

from sqlalchemy import bindparam, select

from colosseum.store.models import Player
from colosseum.store.query import Query

SECONDS = 0.015
PLAYERS_A_STEP = 50  # A batch looks at the time after each step.
EVERYONE = (0, 2**63 - 1)  # As a first and a last id.

_IDS_FROM = Query(
    select(Player.id)
    .where(Player.id >= bindparam("start"))
    .order_by(Player.id)
    .limit(bindparam("limit"))
)


def walk(sql: Connection, start: int, step: Callable[[int, int], None]) -> int | None:
    """Call `step` with a first and a last player id, from `start` up, for one batch's time.

    Returns the id at which the next batch starts, or None once everyone is done.
    """
    deadline = time.monotonic() + SECONDS
    while ids := _IDS_FROM.all(sql, start=start, limit=PLAYERS_A_STEP):
        step(ids[0], ids[-1])
        start = ids[-1] + 1
        if len(ids) == PLAYERS_A_STEP and time.monotonic() > deadline:
            return start
    return None
