"""Lets writes that arrive together share one commit, and so one wait for the disk."""

import threading
from collections.abc import Callable
from sqlite3 import Connection
from typing import Any, TypeVar

from colosseum.errors import Refusal
from colosseum.store.database import Database

T = TypeVar("T")


class _Ticket:
    def __init__(self, job: Callable[[Connection], Any]) -> None:
        self.job = job
        self.result: Any = None
        self.error: Exception | None = None
        self.done = False
        self.turn = threading.Lock()  # Released when the job is done, or its thread is to lead.
        self.turn.acquire()


class GroupCommit:
    """Whichever thread finds nobody writing runs every waiting job, in order, and commits once.

    No caller returns before that commit. A job that raises before its first change fails alone;
    one that raises later fails its whole group, so that nothing is ever half done.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._waiting: list[_Ticket] = []
        self._has_leader = False

    def run(self, job: Callable[[Connection], T]) -> T:
        """Run the job in a write transaction, and return its result once that is committed."""
        if self._database.is_writing:
            with self._database.write() as sql:
                return job(sql)
        ticket = _Ticket(job)
        with self._lock:
            self._waiting.append(ticket)
            must_wait, self._has_leader = self._has_leader, True
        if must_wait:
            ticket.turn.acquire()
        if not ticket.done:
            self._lead()
        if ticket.error:
            raise ticket.error
        result: T = ticket.result
        return result

    def run_undoable(self, job: Callable[[Connection], T]) -> T:
        """Do as `run` for a job that may refuse after a change. That undoes its own work alone."""

        def with_savepoint(sql: Connection) -> T | Refusal:
            sql.execute("SAVEPOINT job")
            try:
                outcome: T | Refusal = job(sql)
            except Refusal as refusal:
                sql.execute("ROLLBACK TO job")
                outcome = refusal
            sql.execute("RELEASE job")
            return outcome

        if isinstance(outcome := self.run(with_savepoint), Refusal):
            raise outcome
        return outcome

    def _lead(self) -> None:
        """Run every waiting job, commit, and wake their threads."""
        group: list[_Ticket] = []
        try:
            with self._database.write() as sql:
                # Latecomers join too. That ends, as each one's thread then waits for the commit.
                while arrived := self._take_waiting():
                    group += arrived
                    for ticket in arrived:
                        _attempt(sql, ticket)
        except Exception as error:
            group = group or self._take_waiting()
            for ticket in group:
                ticket.error = error
        finally:
            for ticket in group:
                ticket.done = True
                ticket.turn.release()
            self._hand_over()

    def _hand_over(self) -> None:
        """Make the first waiting thread the leader. The others sleep on until they are done."""
        with self._lock:
            self._has_leader = bool(self._waiting)
            if self._waiting:
                self._waiting[0].turn.release()

    def _take_waiting(self) -> list[_Ticket]:
        """Empty the queue and return what was in it."""
        with self._lock:
            group, self._waiting = self._waiting, []
        return group


def _attempt(sql: Connection, ticket: _Ticket) -> None:
    """Run one job. Its error is its own if it changed nothing, and otherwise the group's."""
    changes = sql.total_changes
    try:
        ticket.result = ticket.job(sql)
    except Exception as error:
        if isinstance(error, sql.Error) or sql.total_changes != changes:
            raise
        ticket.error = error
