"""Large writes that a crowd may ask for at once, such as starting evaluations and storing maps."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from sqlite3 import Connection

from colosseum.services.arena import Arena


@contextmanager
def write(arena: Arena) -> Iterator[Connection]:
    """Yield a transaction once no other bulk write is under way. Inside a write, join that.

    They queue apart from moves, so a move waits for one of them and not for them all.
    """
    turn = nullcontext() if arena.database.is_writing else arena.jobs.turn("bulk write")
    with turn, arena.database.write() as sql:
        yield sql
