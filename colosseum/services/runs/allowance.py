"""How much room practice may take. Past that, its oldest runs are deleted."""

from collections.abc import Callable
from sqlite3 import Connection

from colosseum.services.arena import Arena
from colosseum.store import pruning
from colosseum.store.runs import Run

DAYS = 30
RUNS_A_PLAYER, BYTES_A_PLAYER = 1000, 2 * 2**20
RUNS_IN_ALL, BYTES_IN_ALL = 100_000, 256 * 2**20
NOTE_BYTES_A_RUN = 2**20
UNPLAYED_MAPS, PROOF_BYTES = 1000, 128 * 2**20
_STRIDE = 16 * 1024  # A player's total is checked each time that a run has grown by this much.


def enforce(sql: Connection, run: Run) -> None:
    """Delete the oldest practice of the run's player, but never that run."""
    surplus = pruning.surplus_of_player(sql, run, RUNS_A_PLAYER, BYTES_A_PLAYER)
    pruning.delete_runs(sql, surplus)


def after_move(sql: Connection, before: Run, after: Run) -> None:
    sizes = [(len(run.actions) + run.note_bytes) // _STRIDE for run in (before, after)]
    if sizes[0] != sizes[1]:
        enforce(sql, after)


def prune(arena: Arena) -> None:
    """Delete what is past the arena's bounds, and give the space back to the disk."""
    with arena.database.read() as sql:
        oldest = arena.clock() - DAYS * 86400
        surplus = pruning.surplus(sql, oldest, RUNS_IN_ALL, BYTES_IN_ALL)
        proofs = pruning.surplus_proofs(sql, PROOF_BYTES)
    _in_batches(arena, pruning.delete_runs, surplus, 200)
    _in_batches(arena, pruning.delete_proofs, proofs, 10)
    with arena.database.write() as sql:
        pruning.unused_puzzles(sql, UNPLAYED_MAPS)
    arena.database.shrink()


def _in_batches(
    arena: Arena, delete: Callable[[Connection, list[int]], None], ids: list[int], size: int
) -> None:
    """Delete a few at a time, so that no move waits long for the write lock."""
    for start in range(0, len(ids), size):
        with arena.database.write() as sql:
            delete(sql, ids[start : start + size])
        arena.database.give_way()
