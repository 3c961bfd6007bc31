"""Lets writes that arrive together share one commit, and so one wait for the disk."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any, TypeVar

from colosseum.store.database import Database

T = TypeVar("T")


@dataclass(slots=True)
class _Ticket:
    job: Callable[[Connection], Any]
    result: Any = None
    error: Exception | None = None
    done: bool = False


class GroupCommit:
    """Whichever thread finds nobody writing runs every waiting job, in order, and commits once.

    No caller returns before that commit. A job that raises before its first change fails alone;
    one that raises later fails its whole group, so that nothing is ever half done.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._changed = threading.Condition()
        self._waiting: list[_Ticket] = []
        self._has_leader = False

    def run(self, job: Callable[[Connection], T]) -> T:
        """Run the job in a write transaction, and return its result once that is committed."""
        if self._database.is_writing:
            with self._database.write() as sql:
                return job(sql)
        ticket = _Ticket(job)
        with self._changed:
            self._waiting.append(ticket)
            while self._has_leader and not ticket.done:
                self._changed.wait()
            if leads := not ticket.done:
                self._has_leader = True
        if leads:
            self._lead()
        if ticket.error:
            raise ticket.error
        result: T = ticket.result
        return result

    def _lead(self) -> None:
        """Run every waiting job, commit, and wake their threads."""
        group: list[_Ticket] = []
        try:
            with self._database.write() as sql:
                group = self._take_waiting()  # Only now: more will have come during the wait.
                for ticket in group:
                    _attempt(sql, ticket)
        except Exception as error:
            group = group or self._take_waiting()
            for ticket in group:
                ticket.error = error
        finally:
            with self._changed:
                for ticket in group:
                    ticket.done = True
                self._has_leader = False
                self._changed.notify_all()

    def _take_waiting(self) -> list[_Ticket]:
        """Empty the queue and return what was in it."""
        with self._changed:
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
